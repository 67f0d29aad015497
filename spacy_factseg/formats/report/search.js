// The search. The query is turned into patterns that allow for case, accents and ligatures, so the
// texts need no index and a match says where it is.
const LIGATURES = { œ: "oe", æ: "ae", ﬀ: "ff", ﬁ: "fi", ﬂ: "fl" };
const ACCENTS = "[\\u0300-\\u036f]";
const [EXCERPT_BEFORE, EXCERPT_AFTER] = [30, 60];

function folded(text) {
  const bare = text.toLowerCase().normalize("NFD").replace(new RegExp(ACCENTS, "g"), "");
  return bare.replace(/./g, (character) => LIGATURES[character] ?? character);
}

// The characters that each plain one stands for.
const VARIANTS = new Map([
  ["'", "'’ʼ"],
  ["-", "-‐‑–"],
]);
for (let code = 0xc0; code < 0x250; code++) {
  const [letter, plain] = [String.fromCharCode(code), folded(String.fromCharCode(code))];
  if (/^[a-z]$/.test(plain)) VARIANTS.set(plain, (VARIANTS.get(plain) ?? plain) + letter);
}

function characterPattern(character) {
  if (character === " ") return "\\s+";
  const variants = [...VARIANTS.values()].find((all) => all.includes(character)) ?? character;
  return `[${variants.replace(/[\\\]^-]/g, "\\$&")}]${ACCENTS}*`;
}

// Each letter may be the first or the second half of a ligature.
function termPattern(term) {
  const pattern = term.split("").map((character, n) => {
    const forms = [characterPattern(character)];
    for (const [ligature, [first, second]] of Object.entries(LIGATURES)) {
      if (character === first && (term[n + 1] ?? second) === second) forms.push(ligature);
      if (character === second && term[n - 1] === first) forms.push(`(?<=${ligature})`);
    }
    return `(?:${forms.join("|")})`;
  });
  // A lone letter is a word, or it would match nearly everything.
  return term.length > 1 ? pattern.join("") : `(?<![\\wÀ-ɏ])${pattern[0]}(?![\\wÀ-ɏ])`;
}

class Query {
  #terms;
  #anyTerm;

  // Words match in any order. Quotation marks, even unclosed, make a phrase.
  constructor(typed, factsOnly, role) {
    const terms = folded(typed.trim().length > 1 ? typed : "")
      .split(/["«»“”]/)
      .flatMap((part, n) => (n % 2 ? part.trim().replace(/\s+/g, " ") : part.split(/\s+/)))
      .filter(Boolean)
      .sort((a, b) => b.length - a.length)
      .map(termPattern);
    this.#terms = terms.map((term) => new RegExp(term, "i"));
    this.#anyTerm = new RegExp(terms.join("|"), "gi");
    this.isEmpty = terms.length === 0;
    this.factsOnly = factsOnly && !this.isEmpty;
    this.role = role;
  }

  // The ranges that are searched.
  scope(decision, labels) {
    const ranges = this.factsOnly ? allFacts(decision, labels) : [[0, decision.length]];
    return this.role ? within(ranges, withRole(labels, this.role)) : ranges;
  }

  stretches(text) {
    if (this.isEmpty) return [];
    return Array.from(text.matchAll(this.#anyTerm), (m) => [m.index, m.index + m[0].length]);
  }

  // The words around a match of the longest term: "" with no term, and null with no match.
  excerpt(decision, labels) {
    const texts = this.scope(decision, labels).map((range) => decision.slice(...range));
    if (!this.factsOnly && !this.role)
      texts.push(decision.id, decision.source, ...decision.fields.map(([, value]) => value));
    const holds = (term) => texts.find((text) => term.test(text));
    if (!texts.length || !this.#terms.every(holds)) return null;
    if (this.isEmpty) return "";
    const text = holds(this.#terms[0]);
    const { index, 0: match } = this.#terms[0].exec(text);
    const [from, to] = [Math.max(index - EXCERPT_BEFORE, 0), index + match.length];
    const [before, after] = [text.slice(from, index), text.slice(to, to + EXCERPT_AFTER)];
    return [
      from > 0 ? before.replace(/^\S*\s/, "…\u00a0") : before,
      match,
      to + EXCERPT_AFTER < text.length ? after.replace(/\s\S*$/, "\u00a0…") : after,
    ].join("");
  }
}
