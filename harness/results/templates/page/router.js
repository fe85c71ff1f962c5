// Shows the view that the address names, so that every view has a link and the back button works.

const PAGE_TITLE = document.title;

/** For each view: the tab that it belongs under, its title, and what builds it unless the page has it already. */
const views = new Map([
  ["standings", { tab: "standings", title: (label) => `Standings: ${knownLabel(label)}` }],
  ["about", { tab: "about", title: () => "About" }],
  ["head-to-head", { tab: "head-to-head", title: (label) => `Head to head: ${knownLabel(label)}`, build: heatView }],
  ["pair", { tab: "head-to-head", title: (label, bot, opponent) => `${bot} against ${opponent}: ${label}`, build: pairView }],
  ["games", { tab: "games", title: () => "Games", build: gamesView }],
  ["game", { tab: "games", title: (label, round, first, second) => `${first} against ${second}: ${label}, round ${round}`, build: gameView }],
  ["bot", { tab: "standings", title: (name) => name, build: botView }],
]);
if (stages.length) views.set("bracket", { tab: "bracket", title: () => "Bracket" });

function route() {
  readAddress();
  const [name, ...parts] = viewParts();
  const isLost = name !== "" && (!views.has(name) || (["standings", "head-to-head"].includes(name) && parts[0] && !isLabel(parts[0])));
  const { tab, title, build } = isLost ? { build: () => undefined } : views.get(name || (stages.length ? "bracket" : "standings"));
  const built = build?.(...parts);
  const nothing = html("p", { class: "notice" }, "This link leads to nothing on the page. Is it from another tournament?");
  replace(document.getElementById("built-view"), build && (built ?? nothing));
  if (!build && tab === "standings") showStandings(knownLabel(parts[0]));
  if (tab === "bracket") showBracket();
  document.title = build && !built ? PAGE_TITLE : `${title(...parts)} · ${PAGE_TITLE}`;
  for (const view of document.querySelectorAll(".view")) view.classList.toggle("shown", view.id === `${build ? "built" : tab}-view`);
  for (const link of document.querySelectorAll("#views a")) link.ariaCurrent = link.hash === `#${tab}` ? "page" : null;
}

// This comes at once on any change of the address, before a late write could put the old one back.
addEventListener("popstate", () => {
  route();
  if (restorePlace()) return;
  document.querySelector("main").focus({ preventScroll: true });
  scrollTo(0, 0);
});
route();
restorePlace();
