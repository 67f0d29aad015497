// What the reader decided. The browser's storage holds offsets under a hash of the text, never a
// word of a decision. A review has:
//   labels      what was corrected or confirmed, or null
//   rivals      other corrections of the same text, until the reader chooses
//   seen        fingerprints of the corrections that a page need not offer again
//   downloaded  whether a file holds `labels`
const STORAGE_PREFIX = "factseg:";
const UNREVIEWED = { labels: null, rivals: [], seen: [], downloaded: false };

function recall(key) {
  try {
    return JSON.parse(localStorage.getItem(STORAGE_PREFIX + key));
  } catch {
    return null;
  }
}

// False when the storage is full or forbidden.
function remember(key, value) {
  try {
    if (value === null) localStorage.removeItem(STORAGE_PREFIX + key);
    else localStorage.setItem(STORAGE_PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

function fingerprint(labels) {
  let hash = 0x811c9dc5; // FNV-1a
  for (const character of JSON.stringify(labels))
    hash = Math.imul(hash ^ character.charCodeAt(0), 0x01000193);
  return hash;
}

class Reviews {
  #decisions;
  #byKey;
  #offered = new Map();
  #history = [];
  allKept = true;

  constructor(decisions) {
    this.#decisions = decisions;
    this.#byKey = new Map(decisions.map(({ key }) => [key, recall(key) ?? UNREVIEWED]));
  }

  // Take in a change made in another tab. Tells whether it concerns this report.
  follow(storageKey) {
    const key = storageKey?.slice(STORAGE_PREFIX.length);
    if (!this.#byKey.has(key)) return false;
    this.#byKey.set(key, recall(key) ?? UNREVIEWED);
    return true;
  }

  of(decision) {
    return this.#byKey.get(decision.key);
  }

  // What the page shows: the reader's labels, and the model's for the rest.
  labels(decision) {
    return { ...decision.model, ...this.of(decision).labels };
  }

  outcome(decision) {
    const { labels } = this.of(decision);
    return labels && (agree(labels, decision.model) ? "confirmed" : "corrected");
  }

  status(decision) {
    return this.of(decision).rivals.length ? "conflict" : this.outcome(decision);
  }

  get reviewed() {
    return this.#decisions.filter((decision) => this.of(decision).labels);
  }

  get pending() {
    return this.reviewed.filter((decision) => !this.of(decision).downloaded);
  }

  get conflicts() {
    return this.#decisions.filter((decision) => this.of(decision).rivals.length);
  }

  // The page cannot tell that a download was cancelled, nor that a private window will forget.
  get atRisk() {
    return (this.allKept ? this.pending : this.reviewed).length > 0;
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  // With no changes, this confirms the sections.
  set(decision, changes = {}) {
    const { facts, sections } = decision.model;
    const { labels: former, rivals } = this.of(decision);
    const labels = tidiedLabels(decision, { facts, sections, ...former, ...changes });
    labels.facts_resumed &&= resumedFacts(decision, labels);
    if (sameLabels(labels, former)) return;
    this.#change(decision, { labels, rivals: rivals.filter((r) => !sameLabels(r, labels)) });
  }

  withdraw(decision) {
    this.#change(decision, { labels: null, seen: this.#offered.get(decision.key) ?? [] });
  }

  // Settle the first conflict. Roles that only the other side corrected are kept.
  settle(decision, takeRival) {
    const { labels, rivals } = this.of(decision);
    const chosen = takeRival ? { ...labels, ...rivals[0] } : { ...rivals[0], ...labels };
    this.#change(decision, { labels: tidiedLabels(decision, chosen), rivals: rivals.slice(1) });
  }

  // A correction that is there each time the page opens counts once, or Reset would not last.
  offer(decision, labels, downloaded) {
    const mark = fingerprint(labels);
    this.#offered.set(decision.key, [...(this.#offered.get(decision.key) ?? []), mark]);
    const { seen, labels: former } = this.of(decision);
    if (seen.includes(mark)) return;
    this.#merge(decision, labels);
    this.#store(decision, { seen: [...seen, mark], ...(!former && { downloaded }) });
  }

  // Takes [decision, labels] pairs, as one step for Undo. Tells what became of each.
  import(corrections) {
    const before = corrections.map(([decision]) => [decision, this.of(decision)]);
    const results = corrections.map(([decision, labels]) => this.#merge(decision, labels));
    const changed = before.filter(([decision, review]) => review !== this.of(decision));
    if (changed.length) this.#history.push(changed);
    return results;
  }

  // Returns the decisions that changed back.
  undo() {
    const step = this.#history.pop();
    for (const [decision, review] of step) this.#store(decision, { ...review, downloaded: false });
    return step.map(([decision]) => decision);
  }

  // A report made from this download will not contest what the reader does next.
  markDownloaded() {
    for (const decision of this.pending) {
      const { seen, labels } = this.of(decision);
      this.#store(decision, { seen: [...seen, fingerprint(labels)], downloaded: true });
    }
  }

  #merge(decision, incoming) {
    const { labels, rivals } = this.of(decision);
    if (labels && !agree(labels, incoming)) {
      if (!rivals.some((rival) => sameLabels(rival, incoming)))
        this.#store(decision, { rivals: [...rivals, incoming] });
      return "conflicting";
    }
    if (labels && Object.keys(incoming).every((group) => labels[group])) return "known";
    const joined = tidiedLabels(decision, { ...labels, ...incoming });
    this.#store(decision, { labels: joined, downloaded: false });
    return "added";
  }

  #change(decision, changes) {
    this.#history.push([[decision, this.of(decision)]]);
    this.#store(decision, { ...changes, downloaded: false });
  }

  #store(decision, changes) {
    const review = { ...this.of(decision), ...changes };
    this.#byKey.set(decision.key, review);
    if (!remember(decision.key, review.labels || review.seen.length ? review : null))
      this.allKept = false;
  }
}
