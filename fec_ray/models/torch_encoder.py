"""An encoder in torch: the reference on a CPU, the runtime on a GPU, and what is exported to ONNX."""

from functools import partial
from typing import Any, Literal

import numpy as np
import torch

from fec_ray.models.checkpoints import Checkpoint, import_transformers, load_weights
from fec_ray.models.deberta import speed_up_attention
from fec_ray.models.tokenization import Inputs

Head = Literal["logits", "tokens", "states", "mean", "first", "dpr"]
_CLASSES = {"logits": "AutoModelForSequenceClassification", "tokens": "AutoModelForTokenClassification"}
# The layers that "states" gives, as shares of the model's depth. Below them a word knows little of the
# evidence, and in a classifier's last layer every word holds only the verdict. Stored scorers rely on these.
STATE_DEPTHS = (2 / 6, 3 / 6, 4 / 6, 5 / 6)


def count_logits(checkpoint: Checkpoint) -> int:
    """0 unless the model is a sequence classifier."""
    config = checkpoint.config()
    is_classifier = any(name.endswith("SequenceClassification") for name in config.get("architectures") or ())
    # transformers leaves its default of two labels out of the file.
    return len(config.get("id2label", range(2))) if is_classifier else 0


class TorchEncoder(torch.nn.Module):
    def __init__(self, checkpoint: Checkpoint, head: Head, attention: str | None = None) -> None:
        super().__init__()
        # AutoModel would build DPR's question encoder from the passage encoder's files, too.
        name = checkpoint.config()["architectures"][0] if head == "dpr" else _CLASSES.get(head, "AutoModel")
        self.leading_logits = count_logits(checkpoint) if head == "states" else 0
        if self.leading_logits:
            name = _CLASSES["logits"]
        self.model = load_weights(getattr(import_transformers(), name), checkpoint, attention)
        self.head = head
        self.eval()

    def forward(self, input_ids: Any, attention_mask: Any, token_type_ids: Any = None) -> Any:
        segments = {} if token_type_ids is None else {"token_type_ids": token_type_ids}
        read = partial(self.model, input_ids=input_ids, attention_mask=attention_mask, **segments)
        if self.head == "states":
            return _logits_and_states(read(output_hidden_states=True)) * attention_mask[:, :, None]
        output = read()
        if self.head == "logits":
            return output.logits
        if self.head == "tokens":
            return output.logits * attention_mask[:, :, None]
        if self.head == "dpr":
            return output.pooler_output
        if self.head == "first":
            return output.last_hidden_state[:, 0]
        shares = attention_mask / attention_mask.sum(dim=1, keepdim=True)
        return (output.last_hidden_state * shares[:, :, None]).sum(dim=1)

    def read(self, inputs: Inputs) -> Any:
        return self(**{name: torch.from_numpy(array).to(self.model.device) for name, array in inputs.items()})

    def run(self, inputs: Inputs) -> np.ndarray:
        with torch.inference_mode():
            return np.asarray(self.read(inputs).float().cpu())

    def skip_unread_work(self) -> None:
        """Leave out computation that the output does not depend on, where the model's layout is known."""
        layers = encoder_layers(self.model)
        speed_up_deberta(self.model)
        if layers and self.head in ("logits", "first", "states") and hasattr(layers[-1].attention, "output"):
            # Only the first position leaves the last layer.
            layers[-1].attention.output.register_forward_pre_hook(
                lambda _, states: tuple(state[:, :1] for state in states)
            )


def encoder_layers(model: Any) -> Any:
    """Empty unless the model is laid out like BERT."""
    return getattr(getattr(model.base_model, "encoder", None), "layer", [])


def speed_up_deberta(model: Any, projected: dict[Any, Any] | None = None) -> None:
    """Other models stay as they are. `projected` keeps each layer's positions, until the caller clears it."""
    for layer in encoder_layers(model):
        speed_up_attention(getattr(layer.attention, "self", None), projected)


def _logits_and_states(output: Any) -> Any:
    """For each token: the whole text's logits, if there are any, then its state at each depth."""
    layers = len(output.hidden_states) - 1
    states = [output.hidden_states[min(round(depth * layers), layers - 1)] for depth in STATE_DEPTHS]
    logits = [output.logits[:, None].expand(-1, states[0].size(1), -1)] if "logits" in output else []
    return torch.cat([*logits, *states], dim=-1)
