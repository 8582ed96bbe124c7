// Lays out the report. All text goes in as text nodes, never as markup.

(async () => {
  const report = JSON.parse(document.getElementById('report').textContent);
  const main = document.querySelector('main');
  const table = tablesOf(report);

  function add(parent, tag, text = '', className = '') {
    return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, className }));
  }

  function addDownload(parent, name, extension, type, contents) {
    add(parent, 'button', extension.toUpperCase()).onclick = async () => {
      const href = URL.createObjectURL(new Blob([await contents()], { type }));
      Object.assign(document.createElement('a'), { href, download: `${name}.${extension}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60000);
    };
  }

  // As the command writes tables: text that a spreadsheet would run gets an apostrophe.
  function csvCell(value) {
    if (typeof value !== 'string') return value ?? 'NA';
    const text = /^[=+\-@]/.test(value) && !Number.isFinite(Number(value)) ? `'${value}` : value;
    return /[",;#\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  }

  function addCaption(figure, text, name) {
    const { columns, rows, note } = report.tables[name];
    const caption = add(figure, 'figcaption', figure.className === 'drawn' ? text : `${text} ${note}`);
    addDownload(caption, name, 'csv', 'text/csv', () => [columns, ...rows].map((row) => `${row.map(csvCell).join(',')}\n`).join(''));
    return caption;
  }

  function addTable(name, text) {
    const { columns, rows } = report.tables[name] ?? { rows: [] };
    if (!rows.length) return;
    const figure = add(main, 'figure');
    addCaption(figure, text, name);
    const element = add(add(figure, 'div', '', 'scroll'), 'table');
    const shown = columns.map((_, k) => k).filter((k) => rows.some((row) => row[k] !== null && row[k] !== ''));
    const style = (k) => rows.some((row) => typeof row[k] === 'number') ? 'number' : '';
    const digits = (value) => Math.abs(value) >= 1e4 ? value.toFixed(1) : Math.abs(value) < 1e-4 ? value.toExponential(1) : value.toPrecision(4);
    const cell = (value) => typeof value === 'number' && !Number.isInteger(value) ? digits(value) : value ?? '';
    const styles = columns.map((_, k) => style(k));
    const head = add(element, 'tr');
    for (const k of shown) add(head, 'th', columns[k].replaceAll('_', ' '), styles[k]);
    for (const row of rows) {
      const line = add(element, 'tr');
      for (const k of shown) add(line, 'td', cell(row[k]), styles[k]);
    }
  }

  function addMatrices() {
    const rows = table('transitions');
    if (!rows.length) return;
    const figure = add(main, 'figure');
    addCaption(figure, 'Transition probabilities, with 95% intervals.', 'transitions');
    const element = add(add(figure, 'div', '', 'scroll'), 'table');
    const head = add(element, 'tr');
    for (const text of ['from', ...report.states.map((state) => `to ${state}`)]) add(head, 'th', text);
    let line;
    for (const { group, from, to, probability, lower, upper } of rows) {
      if (to === report.states[0]) add(line = add(element, 'tr'), 'td', group ? `${from}, group ${group}` : from);
      add(line, 'td', probability.toFixed(3) + (lower === null ? '' : ` (${lower.toFixed(3)} to ${upper.toFixed(3)})`));
    }
  }

  async function addFigure({ table: name, draw, caption, choices }, number) {
    const figure = add(main, 'figure', '', 'drawn');
    const chooser = choices?.length > 1 ? add(add(figure, 'label', 'Individual: '), 'select') : null;
    const chart = add(figure, 'div', '', 'chart');
    Object.assign(chart, { role: 'img', ariaLabel: caption });
    let view;
    const show = async (choice) => {
      view?.finalize();
      view = new vega.View(vega.parse(vegaLite.compile(draw(choice)).spec), { renderer: 'svg', container: chart });
      await view.runAsync();
    };
    addDownload(addCaption(figure, `Figure ${number}. ${caption}`, name), name, 'svg', 'image/svg+xml', () => view.toSVG());
    for (const choice of chooser ? choices : []) add(chooser, 'option', choice);
    if (chooser) chooser.onchange = () => show(choices[chooser.selectedIndex]);
    await show(choices?.[0]);
  }

  document.title = report.title;
  add(main, 'h1', report.title);
  for (const line of report.summary) add(main, 'p', line);
  const addList = (lines, className) => lines.length && lines.reduce((list, line) => (add(list, 'li', line), list), add(main, 'ul', '', className));
  addList(report.attention, 'attention');
  add(main, 'h2', 'Data');
  addList(report.data, '');
  add(main, 'h2', 'Model');
  addTable('states', 'The states: their share of the observed rows, and how many rows they last, in the data and under the model.');
  addTable('individuals', 'Each individual\'s coverage: the share of its record, from first row to last, that is observed.');
  addTable('parameters', 'Parameters, with 95% intervals from the observed information.');
  addTable('smooths', 'Smooths and random intercepts: how many parameters each is worth, and the standard deviation of its coefficients on the link scale.');
  addTable('location_shares', 'The share of each parameter\'s variance that is due to location error.');
  addTable('budget_intervals', 'Time budgets with 95% intervals, and the share of their variance that is due to location error. Rows without an id are for all the individuals together.');
  addTable('rates', 'The rates of moving between states, with 95% intervals.');
  addTable('stays', 'How long a stay in each state lasts on average, with 95% intervals.');
  addMatrices();
  addTable('selection', 'The candidate models.');

  let section;
  for (const [k, figure] of figuresOf(report, table).entries()) {
    if (figure.section !== section) add(main, 'h2', section = figure.section);
    await addFigure(figure, k + 1);
  }
  document.body.dataset.drawn = 'true';
})();
