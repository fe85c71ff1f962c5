// Puts a viewer wherever the page asks for one.

for (const place of document.querySelectorAll("[data-game]")) {
  place.append(viewer(games[place.dataset.game], +place.dataset.ply));
}
