// Light or dark: the system's choice, unless the reader has made another.

export function applyTheme() {
  document.documentElement.className = localStorage.getItem("theme") ?? "";
}

/** Going back to the system's theme follows the system again. */
export function switchTheme() {
  const other = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
  localStorage.setItem("theme", localStorage.getItem("theme") === other ? "" : other);
  applyTheme();
}
