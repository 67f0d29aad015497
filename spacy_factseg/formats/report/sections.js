// Editing sections. Section n covers the sentences from bounds[n] up to bounds[n + 1].
const FACTS_START = SECTIONS.indexOf("FACTS");
const FACTS_END = FACTS_START + 1;
// These appear only when asked for, never because a neighbour gave way.
const RARE_SECTIONS = ["OVERVIEW", "DISSENT"];

// As in training, `facts` prevails over `sections`. Several runs of facts become one block.
function boundsOf(decision, { sections, facts }) {
  const starts = new Map(
    sections.toReversed().map((section) => [section[2], decision.sentencesIn(section).from]),
  );
  if (!sections.length) starts.set("ANALYSIS", 0);
  const bounds = [decision.sentences.length];
  for (const label of SECTIONS.slice(1).reverse())
    bounds.unshift(Math.min(starts.get(label) ?? Infinity, bounds[0]));
  bounds.unshift(0);
  if (!facts.length) return withoutFacts(bounds);
  const { from, to } = decision.sentencesIn([facts[0][0], facts.at(-1)[1]]);
  return withFacts(bounds, from, to);
}

function partsOf(bounds, names = SECTIONS) {
  return names
    .map((label, n) => ({ label, from: bounds[n], to: bounds[n + 1] }))
    .filter(({ from, to }) => from < to);
}

function sectionLabels(decision, parts) {
  const sections = parts.map(({ label, from, to }) => [...decision.rangeOf(from, to), label]);
  return { facts: labelled(sections, "FACTS"), sections };
}

// Sections keep their order, so a boundary pushes along those that it passes.
function moved(bounds, boundary, to) {
  const pushed = bounds.map((at, n) =>
    n === boundary ? to : n < boundary ? Math.min(at, to) : Math.max(at, to),
  );
  const staysEmpty = (n) =>
    n !== boundary && RARE_SECTIONS.includes(SECTIONS[n]) && bounds[n] === bounds[n + 1];
  return pushed.map((at, n) => (staysEmpty(n) ? pushed[n + 1] : at));
}

const withFacts = (bounds, start, end) => moved(moved(bounds, FACTS_START, start), FACTS_END, end);
const withoutFacts = (bounds) => moved(bounds, FACTS_END, bounds[FACTS_START]);

// Make `sentence` the last of the facts, or the first of another section.
function placed(bounds, boundary, sentence) {
  // Whichever end of the facts is placed, that sentence is among them.
  if (boundary === FACTS_END)
    return withFacts(bounds, Math.min(bounds[FACTS_START], sentence), sentence + 1);
  const holding = moved(bounds, boundary + 1, Math.max(bounds[boundary + 1], sentence + 1));
  return moved(holding, boundary, sentence);
}
