// Puts a viewer wherever the page asks for one, and opens and steps each as the address says.

document.querySelectorAll("[data-game]").forEach((holder, place) => {
  const [moveSetting, openSetting] = ["move", "open"].map((name) => `${name}${place + 1}`);
  const game = games[holder.dataset.game];
  const [move, notice] = wantedMove(game, here.settings.get(moveSetting) ?? holder.dataset.ply);
  replace(holder, notice, viewer(game, move, (number) => keepSetting(moveSetting, `${number}`)));

  const details = holder.closest("details");
  if (!details) return;
  const isOpenAtFirst = details.open;
  if (here.settings.has(openSetting)) details.open = here.settings.get(openSetting) === "true";
  details.addEventListener("toggle", () => keepSetting(openSetting, details.open !== isOpenAtFirst && `${details.open}`));
});
restorePlace();
