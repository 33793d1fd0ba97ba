// Fills the page's sections, and lets them lead to one another.

function main() {
  const slices = new Slices(takeData());
  const { profile } = slices;
  /** @type {Links} */
  const links = { showCalls: showTimeline(slices), showSource: showSource(profile) };
  showSummary(profile);
  showAdvice(profile, links);
  showKernels(profile, links);
  showHostLines(profile, links);
}

main();
