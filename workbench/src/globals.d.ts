/** The worker's script, which build.js puts in. */
declare const WORKER_SOURCE: string;

/** The reports' chart drawer: balance/report/templates/charts.js. */
declare const Charts: { draw(element: HTMLElement, chart: object): void };
