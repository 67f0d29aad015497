// Labels are lists of ranges, under the names that they have in a record. A roles pipeline gives
// no sections, and facts in any number of runs. A review has roles only if one was corrected:
// the model is not taught its own guesses.
const GROUPS = ["facts", "sections", "facts_resumed", "roles"];
const EVENT = "FACTS";

function tidiedLabels(decision, labels) {
  const groups = GROUPS.filter((group) => labels[group]);
  return Object.fromEntries(groups.map((group) => [group, tidied(decision, labels[group])]));
}

const sameLabels = (a, b) => JSON.stringify(a) === JSON.stringify(b);

// Whether they say the same, on everything that both speak of.
const agree = (a, b) =>
  GROUPS.every((group) => !a[group] || !b[group] || String(a[group]) === String(b[group]));

const withRole = (labels, role) => labelled(labels.roles ?? [], role);

function resumedFacts(decision, labels) {
  const recounted = [...(labels.facts_resumed ?? []), ...withRole(labels, EVENT)];
  return tidied(decision, within(recounted, labelled(labels.sections, "ANALYSIS")));
}

const allFacts = (decision, labels) => [...labels.facts, ...resumedFacts(decision, labels)];

// What changes when a sentence gets a role, or none. Its role alone then says if it is resumed.
function roleLabels(labels, [start, end], role) {
  const roles = without(labels.roles, [start, end]);
  if (role) roles.push([start, end, role]);
  return { roles, facts_resumed: without(labels.facts_resumed ?? [], [start, end]) };
}
