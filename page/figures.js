// The figures, as Vega-Lite specifications. Users' text appears only in values and titles: every
// field name is one of the tidy tables' own.

// A function from a table's name to its rows.
function tablesOf(report) {
  const cache = new Map();
  return (name) => {
    const { columns, rows } = report.tables[name] ?? { rows: [] };
    if (!cache.has(name)) cache.set(name, rows.map((row) => columns.reduce((cells, column, k) => (cells[column] = row[k], cells), {})));
    return cache.get(name);
  };
}

// Each figure that has rows. `draw(choice)` gives its whole specification.
function figuresOf(report, table = tablesOf(report)) {
  // Okabe and Ito's colours, which people with any common colour blindness tell apart.
  const safe = ['#e69f00', '#0072b2', '#009e73', '#cc79a7', '#56b4e9', '#d55e00', '#8a7d00', '#000000'];
  const scale = report.states.length <= safe.length ? { range: safe } : { scheme: 'viridis' };
  const colour = (field = 'state', title = 'State') =>
    ({ field, type: 'nominal', title, scale: { domain: report.states, ...scale }, legend: { symbolOpacity: 1 } });
  const number = (field, title, more = {}) => ({ field, type: 'quantitative', title, ...more });
  const where = (rows, field, value) => rows.filter((row) => row[field] === value);
  const distinct = (rows, field) => [...new Set(rows.map((row) => row[field]))];
  const extent = (values) => values.reduce(([a, b], v) => [Math.min(a, v), Math.max(b, v)], [Infinity, -Infinity]);
  const panel = (values, layer, more = {}) => ({ data: { values }, width: 400, height: 210, layer, ...more });
  const panels = (concat, columns = 2) => ({ concat, columns });
  const label = (stream) => stream.unit ? `${stream.name} (${stream.unit})` : stream.name;
  const unit = { scale: { domain: [0, 1] } };
  const byStream = (name, draw, columns) => panels(report.streams.map((stream) =>
    [stream, where(table(name), 'stream', stream.name)]).filter(([, rows]) => rows.length).map(([stream, rows]) => draw(stream, rows)), columns);

  function axisOf(stream, numbers, padding = 0) {
    if (stream.angle) {
      const labelExpr = "['−π', '−π/2', '0', 'π/2', 'π'][round(datum.value * 2 / PI) + 2]";
      return { scale: { domain: [-Math.PI, Math.PI], nice: false }, axis: { values: [-2, -1, 0, 1, 2].map((k) => k * Math.PI / 2), labelExpr } };
    }
    if (stream.levels.length) {
      return { scale: { nice: false, padding }, axis: { values: stream.levels.map((_, k) => k), labelExpr: `${JSON.stringify(stream.levels)}[datum.value]` } };
    }
    if (!stream.log) return { scale: { zero: false, nice: false, padding }, axis: stream.count ? { tickMinStep: 1 } : {} };
    const [low, high] = extent(numbers);
    const digits = high < 8 * low ? [1, 2, 3, 5, 7] : high < 300 * low ? [1, 2, 5] : [1];
    const values = Array.from({ length: 41 }, (_, k) => digits.map((digit) => Number(`${digit}e${k - 20}`))).flat();
    return { scale: { type: 'log', nice: false, padding }, axis: { values, labelExpr: "format(datum.value, ',~g')" } };
  }

  const densities = () => byStream('densities', (stream, rows) => {
    const x = (field) => number(field, label(stream), axisOf(stream, rows.map((row) => row.value)));
    const y = number('density', stream.count ? 'Probability' : stream.log ? 'Density per decade' : 'Density');
    const line = { type: 'line', strokeWidth: 2, point: stream.count && rows.length < 200, clip: true };
    const top = 1.4 * extent(where(rows, 'part', 'observed').map((row) => row.density))[1];
    const capped = extent(rows.map((row) => row.density))[1] > top ? { scale: { domain: [0, top] } } : {};
    return panel(rows, [
      { data: { values: where(rows, 'part', 'observed') }, mark: { type: 'rect', fill: '#d9d9d9', stroke: '#fff', strokeWidth: 0.5 },
        encoding: { x: x('value'), x2: { field: 'up_to' }, y: { ...y, ...capped }, y2: { datum: 0 } } },
      { data: { values: where(rows, 'part', 'state') }, mark: line, encoding: { x: x('value'), y, color: colour() } },
      { data: { values: where(rows, 'part', 'total') }, mark: { ...line, point: false, color: '#000', strokeDash: [4, 3], strokeWidth: 1.2 }, encoding: { x: x('value'), y } }]);
  });

  function track(rows) {
    const [west, east] = extent(rows.map((row) => row.x));
    const [south, north] = extent(rows.map((row) => row.y));
    // A degree of longitude is shorter than one of latitude by this much.
    const squeeze = report.geographic ? Math.max(Math.cos((south + north) / 2 * Math.PI / 180), 0.05) : 1;
    const half = 0.53 * Math.max((east - west) * squeeze, north - south) || 1e-3;
    const range = (centre, reach) => ({ domain: [centre - reach, centre + reach], nice: false, zero: false });
    const wrapped = { labelExpr: "format(datum.value - 360 * round(datum.value / 360.0001), '.6~f')" };
    const x = number('x', report.geographic ? 'Longitude (°)' : report.x, { scale: range((west + east) / 2, half / squeeze), axis: { tickCount: 3, ...(report.geographic ? wrapped : {}) } });
    const y = number('y', report.geographic ? 'Latitude (°)' : report.y, { scale: range((south + north) / 2, half), axis: { tickCount: 4 } });
    const errors = where(table('track_errors'), 'id', rows[0].id);
    const bar = (encoding) => ({ data: { values: errors }, mark: { type: 'rule', color: '#999', opacity: 0.35, strokeWidth: 0.7, clip: true }, encoding });
    const bars = errors.length ? [bar({ x: { ...x, field: 'x_lower' }, x2: { field: 'x_upper' }, y }), bar({ x, y: { ...y, field: 'y_lower' }, y2: { field: 'y_upper' } })] : [];
    return panel(rows, [
      ...bars,
      { mark: { type: 'line', color: '#bbb', strokeWidth: 0.5 }, encoding: { x, y, order: { field: 'row' }, detail: { field: 'track' } } },
      { transform: [{ filter: 'datum.state !== null' }], mark: { type: 'circle', size: rows.length > 400 ? 9 : 22, opacity: 0.8 }, encoding: { x, y, color: colour() } }],
      { width: 240, height: 240, title: rows[0].id });
  }

  const tracks = () => panels(distinct(table('tracks'), 'id').map((id) => track(where(table('tracks'), 'id', id))), 3);

  function series(id) {
    const rows = where(table('series'), 'id', id).map((row) => ({ ...row, at: report.dated ? Date.parse(`${row.time.replace(' ', 'T')}Z`) : row.time }));
    const [first, last] = extent(rows.map((row) => row.at));
    // Whole days show as dates, and other times with their clock too.
    const labelExpr = "utcFormat(datum.value, time(datum.value) % 86400000 ? '%d %b %H:%M' : '%d %b %Y')";
    const x = (shown) => report.dated
      ? { field: 'at', type: 'temporal', title: shown && 'Time', scale: { type: 'utc', padding: 5 }, axis: { labels: !!shown, tickCount: 7, labelExpr } }
      : number('at', shown && 'Row', { scale: { nice: false, padding: 5 }, axis: { labels: !!shown, tickCount: Math.min(8, last - first + 1) } });
    const params = [{ name: 'zoom', select: { type: 'interval', encodings: ['x'] }, bind: 'scales' }];
    const streams = report.streams.map((stream) => {
      const values = where(rows, 'stream', stream.name).filter((row) => !stream.log || row.value > 0);
      return { data: { values }, width: 860, height: 110,  mark: { type: 'circle', size: values.length > 400 ? 10 : 26, opacity: 0.85, clip: true },
        encoding: { x: x(null), y: number('value', label(stream), axisOf(stream, values.map((row) => row.value), 5)), color: colour() } };
    });
    const probabilities = { data: { values: where(rows, 'stream', null) }, width: 860, height: 80, mark: { type: 'area', interpolate: 'step', clip: true, opacity: 1 },
      encoding: { x: x(true), y: number('value', 'Probability', { stack: 'zero', ...unit }), color: colour(), detail: { field: 'track' } } };
    return { title: id, params, vconcat: [...streams.filter((one) => one.data.values.length), probabilities], spacing: 12, resolve: { scale: { x: 'shared' } } };
  }

  function curve(rows, yTitle, color, more, field = 'probability', range = unit) {
    const { covariate, level } = rows[0];
    const hours = report.hours.includes(covariate);
    const x = level === null
      ? number('value', hours ? `${covariate} (h)` : report.units[covariate] ? `${covariate} (${report.units[covariate]})` : covariate,
        hours ? { scale: { domain: [0, 24], nice: false }, axis: { values: [0, 6, 12, 18, 24] } } : { scale: { zero: false, nice: false } })
      : { field: 'level', type: 'nominal', title: covariate, sort: null };
    const place = level === null ? { x, color } : { x, color, xOffset: { field: color.field, sort: report.states } };
    return panel(rows, [
      { mark: level === null ? { type: 'area', opacity: 0.2 } : 'rule', encoding: { ...place, y: number('lower', yTitle, { stack: null, ...range }), y2: { field: 'upper' } } },
      { mark: level === null ? { type: 'line', strokeWidth: 2 } : { type: 'circle', opacity: 1 }, encoding: { ...place, y: number(field, yTitle, range) } }], more);
  }

  const split = (rows, fields) => Object.values(rows.reduce((parts, row) => {
    (parts[JSON.stringify(fields.map((field) => row[field]))] ??= []).push(row);
    return parts;
  }, {}));
  const inGroup = (row) => report.groups > 1 ? `, group ${row.group}` : '';
  const transitionCurves = () => panels(split(table('transition_curves'), ['covariate', 'group', 'from']).map((rows) =>
    curve(rows, 'Transition probability', colour('to', 'To'), { width: 260, height: 170, title: `From ${rows[0].from}${inGroup(rows[0])}` })), Math.min(3, report.states.length));
  const stateCurves = () => panels(split(table('state_curves'), ['covariate', 'group']).map((rows) =>
    curve(rows, 'State probability', colour(), report.groups > 1 ? { title: `Group ${rows[0].group}` } : {})));

  const effectCurves = () => panels(split(table('effect_curves'), ['stream', 'parameter', 'covariate']).map((rows) => {
    const [low, high] = extent(rows.map((row) => row.estimate));
    const range = { scale: low > 0 && high > 20 * low ? { type: 'log', nice: false } : { zero: false } };
    return curve(rows, `${rows[0].stream} ${rows[0].parameter}`, colour(), {}, 'estimate', range);
  }));

  const dwellTimes = () => panels(split(table('dwell_times'), ['state']).map((rows) => {
    const x = number('rows', 'Rows in a bout', { scale: { zero: false, nice: false, padding: 8 }, axis: { tickMinStep: 1 } });
    return panel(rows, [
      { mark: { type: 'rule', color: '#bbb', strokeWidth: Math.min(12, 200 / rows.length) }, encoding: { x, y: number('decoded', 'Probability'), y2: { datum: 0 } } },
      { mark: { type: 'line', strokeWidth: 2 }, encoding: { x, y: number('model', 'Probability'), color: colour() } }], { width: 260, height: 170 });
  }), 3);

  const shaded = (name, mark, encoding) => ({ mark, transform: [{ calculate: `'${name}'`, as: 'source' }],
    encoding: { ...encoding, color: { field: 'source', type: 'nominal', title: null, scale: { domain: ['Observed', 'Model'], range: ['#000', '#777'] }, legend: { symbolType: 'circle' } } } });
  const comparison = (name, field, xTitle, xMore, yTitle) => () => byStream(name, (stream, rows) => {
    const x = number(field, xTitle, xMore);
    const y = (own) => number(own, yTitle(stream), { scale: { zero: field === 'lag' } });
    return panel(rows, [
      { mark: { type: 'area', color: '#999', opacity: 0.25 }, encoding: { x, y: y('lower'), y2: { field: 'upper' } } },
      shaded('Model', { type: 'line', strokeWidth: 2 }, { x, y: y('model') }),
      shaded('Observed', { type: 'circle', size: 26, opacity: 1 }, { x, y: y('observed') })], { height: 180 });
  });
  const checked = (stream) => stream.angle ? `cos ${stream.name}` : stream.log ? `log10 ${label(stream)}` : label(stream);
  const lag = report.interval ? `Lag (rows of ${report.interval})` : 'Lag (rows)';

  const quantiles = () => byStream('residual_quantiles', (stream, rows) => {
    const reach = Math.ceil(extent(rows.flatMap((row) => [Math.abs(row.expected), Math.abs(row.residual)]))[1]);
    const axis = (field, title) => number(field, title, { scale: { domain: [-reach, reach], nice: false } });
    const encoding = { x: axis('expected', 'Standard normal quantile'), y: axis('residual', 'Pseudo-residual') };
    return panel(rows, [
      { data: { values: [-reach, reach].map((v) => ({ expected: v, residual: v })) }, mark: { type: 'line', color: '#999', strokeWidth: 1 }, encoding },
      { mark: { type: 'circle', size: 12, color: '#000', opacity: 0.7 }, encoding }], { width: 200, height: 200, title: stream.name });
  }, 4);

  const residualLags = () => byStream('residual_autocorrelation', (stream, rows) => {
    const x = number('lag', lag, { scale: { nice: false, padding: 8 } });
    const y = (field) => number(field, 'Autocorrelation');
    return panel(rows.map((row) => ({ ...row, floor: -row.limit })), [
      { mark: { type: 'area', color: '#999', opacity: 0.25 }, encoding: { x, y: y('floor'), y2: { field: 'limit' } } },
      { mark: { type: 'rule', strokeWidth: 2 }, encoding: { x, y: y('autocorrelation'), y2: { datum: 0 } } }], { height: 140, title: stream.name });
  });

  const budgets = () => ({ data: { values: table('time_budgets').map((row) => ({ ...row, place: report.states.indexOf(row.state) })) }, width: 560, height: { step: 18 }, mark: 'bar',
    encoding: { y: { field: 'id', type: 'nominal', title: null, sort: null }, x: number('share', report.budget, { ...unit, axis: { format: '%' } }), color: colour(), order: { field: 'place' } } });

  const boxes = () => byStream('box_plots', (stream, rows) => {
    const x = { field: 'state', type: 'nominal', title: null, sort: report.states, axis: { labelAngle: report.states.length > 4 ? -45 : 0 } };
    const y = (field) => number(field, label(stream), axisOf({ ...stream, log: stream.log && rows.every((row) => row.minimum > 0) }, rows.flatMap((row) => [row.minimum, row.maximum]), 6));
    return panel(rows, [
      { mark: 'rule', encoding: { x, y: y('minimum'), y2: { field: 'maximum' } } },
      { mark: { type: 'bar', size: 26, stroke: '#000' }, encoding: { x, y: y('lower_quartile'), y2: { field: 'upper_quartile' }, color: { ...colour(), legend: null } } },
      { mark: { type: 'tick', size: 26, color: '#000', thickness: 2 }, encoding: { x, y: y('median') } }], { width: 260 });
  }, 3);

  function selection() {
    const rows = table('selection').filter((row) => row.delta_bic !== null);
    // Not the states' colours, as these lines are not states.
    const type = { field: 'model', type: 'nominal', title: 'Model', sort: null, legend: { labelLimit: 420 } };
    const encoding = { x: number('states', 'Number of states', { scale: { zero: false, nice: false, padding: 14 }, axis: { values: distinct(rows, 'states'), format: 'd' } }), y: number('delta_bic', 'ΔBIC') };
    return panel(rows, [
      { mark: { type: 'line', color: '#555', strokeWidth: 1.2 }, encoding: { ...encoding, detail: { field: 'model' } } },
      { mark: { type: 'point', color: '#000', fill: '#fff', size: 80, opacity: 1 }, encoding: { ...encoding, shape: type } }], { width: 480, height: 280 });
  }

  const config = {
    aria: false, font: 'Helvetica, Arial, sans-serif', background: '#fff', view: { stroke: null },
    axis: { grid: false, labelFontSize: 11, titleFontSize: 12, titleFontWeight: 'normal', labelOverlap: true, labelSeparation: 4, domainColor: '#333', tickColor: '#333' },
    legend: { labelFontSize: 12, titleFontSize: 12 }, title: { fontSize: 13, anchor: 'start', frame: 'group', limit: 400 }, concat: { spacing: 26 },
  };

  function finished(specification, note) {
    // The note goes on the figure itself, so that a download says so too.
    const title = { text: [specification.title ?? [], note].flat().join(': '), fontWeight: 'normal', color: '#555', limit: 1000 };
    return { ...specification, ...(note ? { title } : {}), config };
  }

  const held = 'Bands are pointwise 95% intervals, left out where a parameter is on a boundary. Curves are averages over any cycle, with other covariates held at typical values.';
  const band = 'Points are observed, the line is what the model expects, and the band holds 95% of tracks simulated from it.';
  return [
    { section: 'Model selection', table: 'selection', draw: selection, caption: 'BIC above that of the best model, by number of states and type of model.' },
    { section: 'States', table: 'densities', draw: densities, caption: 'The data (bars) under each state\'s density, weighted by its share of the rows, and their sum (dashed).' },
    { section: 'States', table: 'dwell_times', draw: dwellTimes, caption: 'How long bouts last: under the model (line), and on the most probable path (bars), which tends to miss short ones.' },
    { section: 'States', table: 'box_plots', draw: boxes, caption: 'Medians, quartiles and ranges of the dives in each state.' },
    { section: 'Tracks', table: 'tracks', draw: tracks, caption: `Each individual's positions, coloured by state on the most probable path wherever something was observed. Distances are to one scale within a panel.${table('track_errors').length ? ' Crosses are the 95% intervals of the positions.' : ''}` },
    { section: 'Tracks', table: 'series', draw: series, choices: distinct(table('series'), 'id'), caption: 'Each stream over time, coloured by state, above the probability of each state. Scroll to zoom, drag to pan, and double-click to reset.' },
    { section: 'Tracks', table: 'time_budgets', draw: budgets, caption: 'Each individual\'s time budget, from the state probabilities of its observed rows.' },
    { section: 'Covariates', table: 'effect_curves', draw: effectCurves, caption: `Each state's parameters against their covariates. ${held}` },
    { section: 'Covariates', table: 'transition_curves', draw: transitionCurves, caption: `Transition probabilities. ${held}` },
    { section: 'Covariates', table: 'state_curves', draw: stateCurves, caption: `The long-run probability of each state: around a cycle, periodically stationary; otherwise, if the covariate stayed at each value. ${held}` },
    { section: 'Checks', table: 'mean_by_hour', caption: `Means by hour of day. ${band}`,
      draw: comparison('mean_by_hour', 'hour', 'Hour of day (h)', { scale: { domain: [0, 24], nice: false }, axis: { values: [0, 6, 12, 18, 24] } }, (stream) => `Mean ${checked(stream)}`) },
    { section: 'Checks', table: 'autocorrelation', caption: `Autocorrelation. ${band}`,
      draw: comparison('autocorrelation', 'lag', lag, { scale: { nice: false, padding: 8 } }, (stream) => ['Autocorrelation of', checked(stream)]) },
    { section: 'Checks', table: 'residual_quantiles', draw: quantiles, caption: 'Pseudo-residuals, given the earlier rows, against the standard normal. Under a true model they follow the line.' },
    { section: 'Checks', table: 'residual_autocorrelation', draw: residualLags, caption: 'Autocorrelation of the pseudo-residuals. Under a true model about 95% lie in the band, which is wider where a lag has fewer pairs of rows.' },
  ].filter((figure) => report.tables[figure.table]?.rows.length > 0)
    .map((figure) => ({ ...figure, draw: (choice) => finished(figure.draw(choice), report.tables[figure.table].note) }));
}
