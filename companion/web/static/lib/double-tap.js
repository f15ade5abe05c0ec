// The table answers faster than a finger taps twice, so the second tap would land on whatever came next.

const DOUBLE_TAP_MS = 500;
const { classList } = document.documentElement;
let timer = null;

export function ignoreSecondTap() {
  classList.add("just-tapped");
  clearTimeout(timer);
  timer = setTimeout(() => classList.remove("just-tapped"), DOUBLE_TAP_MS);
}

export const justTapped = () => classList.contains("just-tapped");
