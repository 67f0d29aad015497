// Section n covers the sentences from bounds[n] up to bounds[n + 1]. A text with no sections has
// null bounds, and its facts, if any, are the decision's `runs` of sentences.
const SECTIONS = ["HEADER", "FACTS", "ANALYSIS", "RULING", "ANNEX"];
const FACTS_START = 1;
const FACTS_END = 2;

function factRuns(decision, bounds) {
  if (bounds === null) return decision.runs;
  return bounds[FACTS_START] < bounds[FACTS_END] ? [[bounds[FACTS_START], bounds[FACTS_END]]] : [];
}

const hasFacts = (decision, bounds) => factRuns(decision, bounds).length > 0;
const sameBounds = (a, b) => String(a) === String(b);

function sectionsOf(bounds) {
  if (bounds === null) return [];
  return SECTIONS.map((label, n) => ({ label, from: bounds[n], to: bounds[n + 1] })).filter(
    ({ from, to }) => from < to,
  );
}

// Sections keep their order, so a boundary pushes along those that it passes.
function moved(bounds, boundary, to) {
  return bounds.map((at, n) =>
    n === boundary ? to : n < boundary ? Math.min(at, to) : Math.max(at, to),
  );
}

// Where editing starts from in a text with no sections: one block of facts, over all its runs.
function firstBounds({ runs, starts: { length } }) {
  return [0, runs[0]?.[0] ?? 0, runs.at(-1)?.[1] ?? 0, length, length, length];
}

// Make `sentence` the last of the facts, or the first of another section.
function placed(bounds, boundary, sentence) {
  // Whichever end of the facts is placed, that sentence is among them.
  if (boundary <= FACTS_END) {
    const start = boundary === FACTS_START ? sentence : Math.min(bounds[FACTS_START], sentence);
    const end = boundary === FACTS_END ? sentence + 1 : Math.max(bounds[FACTS_END], sentence + 1);
    return moved(moved(bounds, FACTS_START, start), FACTS_END, end);
  }
  const holding = moved(bounds, boundary + 1, Math.max(bounds[boundary + 1], sentence + 1));
  return moved(holding, boundary, sentence);
}

const withoutFacts = (bounds) => moved(bounds, FACTS_END, bounds[FACTS_START]);

function factsText(decision, bounds) {
  const runs = factRuns(decision, bounds).map((run) =>
    decision.passages
      .slice(...run)
      .join("")
      .trim(),
  );
  return runs.join("\n\n");
}

// One line of the corrections file.
function correction(decision, bounds) {
  const text = decision.passages.join("");
  const codePoints = Array.from(text); // as Python counts
  const offsets = (from, to) => ({ start: decision.starts[from], end: decision.ends[to - 1] });
  const sections = sectionsOf(bounds).map(({ label, from, to }) => ({
    label,
    ...offsets(from, to),
  }));
  const facts = factRuns(decision, bounds)
    .map((run) => offsets(...run))
    .map(({ start, end }) => ({ start, end, text: codePoints.slice(start, end).join("") }));
  const line = JSON.stringify({ id: decision.id, source: decision.source, text, facts, sections });
  // Some programs end a line at these.
  const escape = (character) => "\\u" + character.charCodeAt(0).toString(16).padStart(4, "0");
  return line.replace(/[\u0085\u2028\u2029]/g, escape) + "\n";
}
