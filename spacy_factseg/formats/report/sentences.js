// The elements of a decision's sentences, and what each one shows of its labels.
const LINE_BREAK = /\r\n|[\r\v\f\u0085\u2028\u2029]/g;

// For display only: no empty lines, which pages saved from the web are full of.
function legible(passage) {
  return passage
    .replace(LINE_BREAK, "\n")
    .replace(/\s+/g, (gap) => (gap.includes("\n") ? "\n" : gap));
}

function sentenceNodes(decision) {
  return decision.sentences.map(([start], n, all) => {
    const text = legible(decision.slice(n && start, all[n + 1]?.[0] ?? Infinity)).trimStart();
    const className = text.endsWith("\n") ? "sentence ends-paragraph" : "sentence";
    const node = element("span", { className, tabIndex: -1 }, text);
    node.dataset.number = n;
    return node;
  });
}

// What `rival` says of a sentence and `labels` does not.
function objections(labels, rival, sentence) {
  const reading = ({ facts, sections, facts_resumed, roles }) => [
    words[rangeOver(facts, sentence) ? "FACTS" : (rangeOver(sections, sentence)?.[2] ?? "OTHER")],
    roles && roleName(rangeOver(roles, sentence)?.[2] ?? ""),
    facts_resumed && (rangeOver(facts_resumed, sentence) ? words.resumed : words.notResumed),
  ];
  const ours = reading(labels);
  return reading(rival).filter((theirs, n) => theirs && ours[n] && theirs !== ours[n]);
}

// A tag opens each run of sentences with one role, or with one objection from a rival correction.
function dress(nodes, decision, labels, review, onlyRole) {
  const resumed = resumedFacts(decision, labels);
  let previousTag = "";
  for (const [n, node] of nodes.entries()) {
    const sentence = decision.sentences[n];
    const role = rangeOver(labels.roles ?? [], sentence)?.[2] ?? "";
    const [rival] = review.rivals;
    const disputes = rival ? objections(review.labels, rival, sentence) : [];
    const tag = disputes.length ? words.rivalSays(disputes.join(", ")) : role && roleName(role);
    node.dataset.role = role;
    node.dataset.tag = tag === previousTag ? "" : tag;
    previousTag = tag;
    node.classList.toggle("fact", Boolean(rangeOver(labels.facts, sentence)));
    node.classList.toggle("resumed", Boolean(rangeOver(resumed, sentence)));
    node.classList.toggle("disputed", disputes.length > 0);
    node.classList.toggle("filtered", Boolean(onlyRole) && role !== onlyRole);
  }
}
