// Users' text reaches the page only as text nodes, never as HTML.

const STATUSES = {
  corrected: "Corrected",
  supported: "Supported",
  needs_review: "Needs review",
  unchanged: "Unchanged",
};
const REASONS = {
  no_evidence: "No evidence was found; add a source",
  no_relevant_evidence: "The evidence does not settle this",
  refuted_no_fix: "The evidence refutes this, but no safe fix was found",
  not_english: "This does not look like English",
  too_long: "This sentence is too long to check",
};
const EXAMPLE = {
  text:
    "Marie Curie was born in Paris. She won two Nobel Prizes. " +
    "The Eiffel Tower was completed in 1925. It is repainted every seven years.",
  sources: [
    "Marie Curie was born in Warsaw on 7 November 1867. Curie won two Nobel Prizes.",
    "The Eiffel Tower is an iron tower in Paris. The tower was completed in 1889 for a world's fair.",
  ],
};

const byId = (id) => document.getElementById(id);
const fromTemplate = (name) => byId(`${name}-template`).content.firstElementChild.cloneNode(true);

function element(tag, text) {
  const made = document.createElement(tag);
  made.textContent = text;
  return made;
}

function addSource(text = "") {
  const source = fromTemplate("source");
  source.querySelector("span").textContent = `Source ${byId("sources").children.length + 1}`;
  source.querySelector("textarea").value = text;
  byId("sources").append(source);
  return source.querySelector("textarea");
}

function givenSources() {
  return [...byId("sources").children]
    .map((source) => ({
      source: source.querySelector("span").textContent,
      text: source.querySelector("textarea").value,
    }))
    .filter(({ text }) => text.trim());
}

// The text in pieces, with what `render` makes of each edit. Offsets count code points, not UTF-16 units.
function withEdits(text, edits, render) {
  const characters = [...text];
  const pieces = [];
  let position = 0;
  for (const edit of edits) {
    pieces.push(characters.slice(position, edit.start).join(""));
    pieces.push(...render(edit, characters.slice(edit.start, edit.end).join("")));
    position = edit.end;
  }
  return [...pieces, characters.slice(position).join("")];
}

const change = (old, replacement) => [
  ...(old ? [element("del", old)] : []),
  ...(replacement ? [element("ins", replacement)] : []),
];

function showResult(answer) {
  const chosen = ({ rejected, replacement }, old) => {
    const text = rejected ? old : replacement;
    return text ? [element(rejected ? "mark" : "ins", text)] : [];
  };
  byId("result").replaceChildren(...withEdits(answer.text, answer.edits, chosen));
  byId("copy").textContent = "Copy";
}

function editRow(answer, edit) {
  const row = fromTemplate("edit");
  const old = [...answer.text].slice(edit.start, edit.end).join("");
  const [accept, reject] = row.querySelectorAll("button");
  const mark = (rejected) => {
    edit.rejected = rejected;
    accept.setAttribute("aria-pressed", !rejected);
    reject.setAttribute("aria-pressed", rejected);
    row.classList.toggle("rejected", rejected);
  };
  for (const button of [accept, reject]) {
    button.addEventListener("click", () => {
      mark(button === reject);
      showResult(answer);
    });
  }
  row.querySelector(".change").append(...change(old, edit.replacement));
  row.querySelector(".choice").setAttribute("aria-label", `Change "${old}" to "${edit.replacement}"`);
  mark(false);
  return row;
}

function citation(passages) {
  const quote = fromTemplate("citation");
  quote.querySelector("cite").textContent = passageName(passages[0]);
  quote.querySelector("span").textContent = passages.map(({ text }) => text).join(" … ");
  return quote;
}

const passageName = ({ title, source }) => title || source || "Evidence";

function sentenceCard(sentence, editRows) {
  const card = fromTemplate("sentence");
  const support = sentence.confidence === null ? "" : `Verifier's support: ${Math.floor(100 * sentence.confidence)}%`;
  card.dataset.status = sentence.status;
  card.querySelector(".status").textContent = STATUSES[sentence.status];
  card.querySelector(".why").textContent = sentence.reason ? (REASONS[sentence.reason] ?? sentence.reason) : support;
  card.querySelector(".claim").textContent = sentence.claim;
  const cited = Map.groupBy(sentence.citations.map((index) => sentence.evidence[index]), passageName);
  card.append(...editRows, ...[...cited.values()].map(citation));
  return card;
}

function summary(sentences) {
  const counts = Object.entries(STATUSES)
    .map(([status, name]) => [sentences.filter((sentence) => sentence.status === status).length, name])
    .filter(([count]) => count)
    .map(([count, name]) => `${count} ${name.toLowerCase()}`);
  return counts.join(" · ") || "Nothing to check: questions, headings, tables and code are passed over.";
}

function show(answer) {
  // The text's edits are its sentences' edits, in order.
  const editRows = answer.edits.map((edit) => editRow(answer, edit));
  const cards = answer.sentences.map((sentence) => sentenceCard(sentence, editRows.splice(0, sentence.edits.length)));
  byId("sentences").replaceChildren(...cards);
  byId("summary").textContent = summary(answer.sentences);
  showResult(answer);
}

async function ask() {
  const token = byId("token").value.trim();
  const response = await fetch("v1/document", {
    method: "POST",
    headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
    body: JSON.stringify({ text: byId("text").value, sources: givenSources() }),
  }).catch(() => {
    throw new Error("the server cannot be reached");
  });
  if (response.ok) return response.json();
  if (response.status === 401) {
    byId("token-field").hidden = false;
    byId("token").focus();
    throw new Error(token ? "that token is wrong" : "this server needs its token");
  }
  const { detail } = await response.json().catch(() => ({}));
  throw new Error(detail ?? `the server answered ${response.status}; try again shortly`);
}

async function check(event) {
  event.preventDefault();
  if (byId("submit").disabled) return;
  Object.assign(byId("submit"), { disabled: true, textContent: "Checking…" });
  byId("problem").hidden = true;
  let answer;
  try {
    answer = await ask();
    show(answer);
  } catch (error) {
    Object.assign(byId("problem"), { hidden: false, textContent: `Not checked: ${error.message}.` });
  }
  // An earlier text's result must not pass for this one's.
  byId("results").hidden = !answer;
  byId("empty").hidden = Boolean(answer);
  Object.assign(byId("submit"), { disabled: false, textContent: "Check" });
}

async function copy() {
  try {
    await navigator.clipboard.writeText(byId("result").textContent);
    byId("copy").textContent = "Copied";
  } catch {
    // Browsers keep the clipboard from a page on plain HTTP, unless it is on loopback.
    getSelection().selectAllChildren(byId("result"));
    byId("copy").textContent = "Selected: press Ctrl+C";
  }
}

function tryExample() {
  byId("text").value = EXAMPLE.text;
  byId("sources").replaceChildren();
  for (const text of EXAMPLE.sources) addSource(text);
  byId("form").requestSubmit();
}

addSource();
byId("form").addEventListener("submit", check);
byId("form").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) byId("form").requestSubmit();
});
byId("add-source").addEventListener("click", () => addSource().focus());
byId("example").addEventListener("click", tryExample);
byId("copy").addEventListener("click", copy);
