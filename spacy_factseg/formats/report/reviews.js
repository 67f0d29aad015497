// What the reader decided: { bounds, downloaded } for each decision corrected or confirmed.
// The browser's storage holds sentence numbers under a hash, never a word of a decision.
const STORAGE_PREFIX = "factseg:";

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

class Reviews {
  #decisions;
  #byKey;
  #history = [];
  allKept = true;

  constructor(decisions) {
    this.#decisions = decisions;
    this.#byKey = new Map(decisions.map(({ key }) => [key, recall(key)]));
  }

  // Take in a change made in another tab. Tells whether it concerns this report.
  follow(storageKey) {
    const key = storageKey?.slice(STORAGE_PREFIX.length);
    if (!this.#byKey.has(key)) return false;
    this.#byKey.set(key, recall(key));
    return true;
  }

  bounds(decision) {
    return (this.#byKey.get(decision.key) ?? decision).bounds;
  }

  status(decision) {
    if (!this.#byKey.get(decision.key)) return null;
    return sameBounds(this.bounds(decision), decision.bounds) ? "confirmed" : "corrected";
  }

  get reviewed() {
    return this.#decisions.filter(({ key }) => this.#byKey.get(key));
  }

  get pending() {
    return this.reviewed.filter(({ key }) => !this.#byKey.get(key).downloaded);
  }

  // The page cannot tell that a download was cancelled, nor that a private window will forget.
  get atRisk() {
    return (this.allKept ? this.pending : this.reviewed).length > 0;
  }

  get canUndo() {
    return this.#history.length > 0;
  }

  set(decision, bounds) {
    if (this.status(decision) && sameBounds(bounds, this.bounds(decision))) return;
    this.#change(decision, { bounds, downloaded: false });
  }

  withdraw(decision) {
    this.#change(decision, null);
  }

  // Returns the decision that changed back.
  undo() {
    const [decision, review] = this.#history.pop();
    this.#store(decision.key, review && { ...review, downloaded: false });
    return decision;
  }

  markDownloaded() {
    for (const { key } of this.pending)
      this.#store(key, { ...this.#byKey.get(key), downloaded: true });
  }

  #change(decision, review) {
    this.#history.push([decision, this.#byKey.get(decision.key)]);
    this.#store(decision.key, review);
  }

  #store(key, review) {
    this.#byKey.set(key, review);
    if (!remember(key, review)) this.allKept = false;
  }
}
