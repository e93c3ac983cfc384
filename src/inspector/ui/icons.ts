const SVG = "http://www.w3.org/2000/svg";

/** Strokes on a grid of 16. */
const PATHS = {
  logo: "M2.5 2.5h11v8.5h-6l-3 2.5v-2.5h-2zM5.7 6.8l1.7 1.6 3-3.2",
  back: "M9.5 3.5 5 8l4.5 4.5",
  refresh: "M13 8a5 5 0 1 1-1.7-3.8M12 1.8v3h-3",
  check: "M3.5 8.5l3 3 6-7",
  pause: "M6 4v8M10 4v8",
  alert: "M8 3.5v5.5M8 12v.2",
  branch: "M5 2.5v11M5 10c0-3 6-1.5 6-6",
  flag: "M4 14V2.5h8l-2 3 2 3H4",
  arrow: "M3 8h10M9 4l4 4-4 4",
  skip: "M3.5 4l5 4-5 4zM12 4v8",
  cross: "M4.5 4.5l7 7M11.5 4.5l-7 7",
  dash: "M4.5 8h7",
};

export type IconName = keyof typeof PATHS;

export function icon(name: IconName): SVGElement {
  const path = document.createElementNS(SVG, "path");
  path.setAttribute("d", PATHS[name]);
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", "0 0 16 16");
  svg.classList.add("icon");
  svg.ariaHidden = "true";
  svg.append(path);
  return svg;
}
