// Keeps the controls and messages around the text in step with the reviews.
let noticeTimer;

function notify(message) {
  byId("notice").textContent = message;
  clearTimeout(noticeTimer);
  if (message) noticeTimer = setTimeout(notify, 4000, "");
}

const currentLabels = () => reviews.labels(reader.decision);

function showState() {
  const [pending, conflicts] = [reviews.pending.length, reviews.conflicts.length];
  byId("progress").textContent = dotted(
    words.progress(reviews.reviewed.length, decisions.length),
    pending && words.pending(pending),
    conflicts && words.conflictCount(conflicts),
  );
  byId("unkept").hidden = reviews.allKept;
  notify("");
  enable(byId("download"), reviews.reviewed.length > 0);
  if (!reader.decision) return;
  showVerdict(reader.decision, reviews.status(reader.decision));
  showControls(reader.decision, reviews.status(reader.decision));
}

function showVerdict(decision, status) {
  const { id, score, unsure, source, pages } = decision;
  const mark = status ?? (unsure ? "unsure" : "");
  byId("verdict").textContent = dotted(
    words[mark],
    !currentLabels().facts.length && words.noFacts,
    !status && score !== null && words.confidence(percent(score)),
  );
  byId("verdict").className = mark;
  // The pages are those of the model's facts, so a correction hides them.
  const isModels = agree({ facts: currentLabels().facts }, decision.model);
  const range = isModels && [...new Set([pages[0], pages.at(-1)])].join("–");
  byId("source").textContent = dotted(
    titleOf(decision) !== id && id,
    source,
    range && words.pages(range),
  );
}

function showControls(decision, status) {
  const labels = currentLabels();
  byId("conflict").hidden = status !== "conflict";
  byId("modes").hidden = !labels.roles;
  if (!labels.roles) showPalette("boundaries");
  enable(byId("confirm"), !status);
  enable(byId("reset"), status !== null && status !== "conflict");
  enable(byId("no-facts"), labels.facts.length > 0);
  for (const [id, ranges] of Object.entries(COPIES))
    enable(byId(id), ranges(decision, labels).length > 0);
  enable(byId("undo"), reviews.canUndo);
  enable(byId("previous"), Boolean(list.neighbour(-1)));
  enable(byId("next"), Boolean(list.neighbour(1)));
}

// The digits and the colours serve either the sections or the roles.
function showPalette(id) {
  byId("reader").dataset.palette = id;
  for (const button of byId("modes").children) {
    button.ariaPressed = String(button.value === id);
    byId(button.value).hidden = button.value !== id;
  }
}

// Ours in their order, then any others that this report has.
function showRoles() {
  const found = new Set(decisions.flatMap((d) => reviews.labels(d).roles?.map((r) => r[2]) ?? []));
  const roles = [...new Set([...ROLES, ...found])];
  const option = (value, name) =>
    element("option", { value, selected: value === reader.query.role }, name);
  const options = roles.map((role) => option(role, roleName(role)));
  fill(byId("role"), [option("", words.allRoles), ...options]);
  byId("role").hidden = found.size === 0;
  const buttons = [...roles, ""].map((role, n) => {
    const button = element("button", {}, roleName(role));
    button.dataset.role = role;
    if (!role || n < 9) button.setAttribute("aria-keyshortcuts", role ? n + 1 : 0);
    onPress(button, () => assignRole(role));
    return button;
  });
  fill(byId("roles"), buttons);
}

function showAll() {
  showRoles();
  list.label();
  if (reader.decision) reader.show();
  showState();
}

function showChange(message) {
  reader.show();
  list.label(reader.decision.key);
  showState();
  notify(message);
}

// On a narrow screen, the list takes the decision's place.
function showList(shown) {
  byId("browse").ariaExpanded = String(shown);
}
