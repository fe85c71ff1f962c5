// Puts a viewer wherever the page asks for one, and opens and steps each as the address says.

document.querySelectorAll("[data-game]").forEach((holder, place) => {
  const [moveSetting, openSetting] = ["move", "open"].map((name) => `${name}${place + 1}`);
  const move = parseInt(here.settings.get(moveSetting) ?? holder.dataset.ply) || 0;
  holder.append(viewer(games[holder.dataset.game], move, (number) => keepSetting(moveSetting, `${number}`)));

  const details = holder.closest("details");
  if (!details) return;
  const isOpenAtFirst = details.open;
  if (here.settings.has(openSetting)) details.open = here.settings.get(openSetting) === "true";
  details.addEventListener("toggle", () => keepSetting(openSetting, details.open !== isOpenAtFirst && `${details.open}`));
});
restorePlace();
