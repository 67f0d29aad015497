// A correction as a row of corrections.jsonl, and as the page of version 0.2 stored it.
const FORMER_SECTIONS = ["HEADER", "FACTS", "ANALYSIS", "RULING", "ANNEX"];

function correctionLine(decision, labels, review) {
  const { id, source, text } = decision;
  const row = { id, source, text };
  for (const [group, ranges] of Object.entries(labels)) {
    row[group] = ranges.map(([start, end, label]) =>
      label ? { label, start, end } : { start, end, text: decision.slice(start, end) },
    );
  }
  // Some programs end a line at these.
  const escape = (character) => "\\u" + character.charCodeAt(0).toString(16).padStart(4, "0");
  return JSON.stringify({ ...row, review }).replace(/[\u0085\u2028\u2029]/g, escape) + "\n";
}

// The model's own output has the same fields, and nobody has checked it.
function isCorrection(row) {
  if (!Array.isArray(row?.facts) || "confidence" in row) return false;
  if ([row.facts, row.roles].flat().some((span) => span?.score !== undefined)) return false;
  // With no facts it may have no score, but then it lists resumed facts.
  return row.facts.length > 0 || !row.facts_resumed || "review" in row;
}

// Null if the row's labels do not fit the text.
function readCorrection(decision, row) {
  const labels = { sections: [] };
  const fits = ([start, end]) =>
    [start, end].every(Number.isInteger) && 0 <= start && start <= end && end <= decision.length;
  const isLabel = {
    sections: (label) => SECTIONS.includes(label),
    roles: (label) => typeof label === "string" && label !== "",
  };
  for (const group of GROUPS.filter((name) => row[name])) {
    if (!Array.isArray(row[group])) return null;
    const ranges = row[group].map((span) => [span?.start, span?.end, span?.label]);
    if (!ranges.every((range) => fits(range) && (isLabel[group]?.(range[2]) ?? true))) return null;
    labels[group] = isLabel[group] ? ranges : ranges.map(([start, end]) => [start, end]);
  }
  return tidiedLabels(decision, labels);
}

// It holds sentence numbers, so it must be read before any sentence is cut.
function readFormerReview(decision, { bounds }) {
  const { facts, sections } = decision.model;
  const labels = bounds
    ? sectionLabels(decision, partsOf(bounds, FORMER_SECTIONS))
    : { facts: sections.length ? [] : facts, sections: [] };
  return tidiedLabels(decision, labels);
}
