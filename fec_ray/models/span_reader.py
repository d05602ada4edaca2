"""An NLI classifier with a head that scores each token. It needs nothing but torch and transformers."""

from typing import Any

import numpy as np
import torch

from fec_ray.models.tokenization import Inputs
from fec_ray.models.torch_encoder import encoder_layers, speed_up_deberta

# Shares of the depth. In a classifier's last layer every word holds little but the verdict.
_READ_DEPTHS = (4 / 6, 5 / 6, 6 / 6)
_HEAD_WIDTH = 128
# Adam moves every weight at one pace, and an embedding has further to go than a matrix.
_MARK_GAIN = 4.0
_MARK_GAIN_IN_HEAD = 16.0
# About one token in eight is wrong.
_PRIOR_LOGIT = -2.0


class SpanReader(torch.nn.Module):
    """For each token: the logit that it is wrong, that it is then contradicted, and the pass's NLI logits."""

    leading_logits = 0

    def __init__(self, classifier: Any, marks: int, marked_layer: int) -> None:
        super().__init__()
        self.classifier, self._marked_layer = classifier, marked_layer
        width = self.classifier.config.hidden_size
        self.marks = _zero_embedding(marks, width)
        self.head_marks = _zero_embedding(marks, _HEAD_WIDTH)
        self.head_states = torch.nn.Linear(width * len(_READ_DEPTHS), _HEAD_WIDTH)
        self.head_output = torch.nn.Linear(_HEAD_WIDTH, 2)
        self.head_output.bias.data = torch.tensor([_PRIOR_LOGIT, 0.0])
        self.eval()

    def forward(self, input_ids: Any, attention_mask: Any, marks: Any, token_type_ids: Any = None) -> Any:
        def add_marks(_: Any, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
            return (arguments[0] + self.marks(marks) * _MARK_GAIN, *arguments[1:])

        segments = {} if token_type_ids is None else {"token_type_ids": token_type_ids}
        layers = encoder_layers(self.classifier)
        # Added at the embeddings, marks would need a backward pass through every frozen layer.
        with layers[self._marked_layer].register_forward_pre_hook(add_marks):
            output = self.classifier(
                input_ids=input_ids, attention_mask=attention_mask, output_hidden_states=True, **segments
            )
        states = torch.cat([output.hidden_states[round(d * len(layers))] for d in _READ_DEPTHS], dim=-1)
        hidden = self.head_states(states) + self.head_marks(marks) * _MARK_GAIN_IN_HEAD
        of_tokens = self.head_output(torch.nn.functional.gelu(hidden))
        of_pass = output.logits[:, None].expand(-1, states.size(1), -1)
        return torch.cat([of_tokens, of_pass], dim=-1) * attention_mask[:, :, None]

    def read(self, inputs: Inputs) -> Any:
        device = self.marks.weight.device
        return self(**{name: torch.from_numpy(array).to(device) for name, array in inputs.items()})

    def run(self, inputs: Inputs) -> np.ndarray:
        with torch.inference_mode():
            return np.asarray(self.read(inputs).float().cpu())

    def skip_unread_work(self) -> None:
        speed_up_deberta(self.classifier)


def _zero_embedding(count: int, width: int) -> torch.nn.Embedding:
    return torch.nn.Embedding.from_pretrained(torch.zeros(count, width), freeze=False)
