// What the page calls a decision.
function titleOf({ fields, id }) {
  return fields.find(([name, value]) => /^(title|titre)$/i.test(name) && value.trim())?.[1] ?? id;
}

function withoutCommonFolders(paths) {
  const steps = paths.map((path) => path.split(/(?<=[/\\])/));
  const differs = (n) => steps.some((path) => path[n] !== steps[0][n] || n === path.length - 1);
  const common = steps[0].findIndex((_, n) => differs(n));
  return steps.map((path) => path.slice(common).join(""));
}

// For each decision that shares its title, what tells it apart.
function distinctions(decisions) {
  const namesakes = new Map(decisions.map((decision) => [titleOf(decision), []]));
  for (const decision of decisions) namesakes.get(titleOf(decision)).push(decision);
  const found = new Map();
  for (const group of [...namesakes.values()].filter(({ length }) => length > 1)) {
    const paths = withoutCommonFolders(group.map(({ source }) => source));
    const numbered = paths.map((path, n) => `${path} (${n + 1})`);
    const details = [paths, group.map(({ id }) => id), numbered].find(
      (candidates) => new Set(candidates).size === group.length,
    );
    group.forEach((decision, n) => found.set(decision, details[n]));
  }
  return found;
}
