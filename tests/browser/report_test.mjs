// Opens reports of simulated data in Chromium.   node report_test.mjs PUGMARK CHROMIUM MODEL

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdtempDisposableSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

const [program, executablePath, model] = process.argv.slice(2);
using scratch = mkdtempDisposableSync(join(tmpdir(), 'pugmark-'));
const folder = scratch.path;
const pugmark = (...words) => execFileSync(program, words, { cwd: folder, encoding: 'utf8', stdio: 'pipe' });
const hostile = ['</script><b>', 'a.b[0]', '=1+1'];
const args = ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update', '--disable-sync'];
await using browser = await chromium.launch({ executablePath, args });

async function open(name, figures) {
  const page = await browser.newPage();
  const url = pathToFileURL(join(folder, name)).href;
  const complaints = [];
  page.on('console', (message) => ['error', 'warning'].includes(message.type()) && complaints.push(message.text()));
  page.on('pageerror', (error) => complaints.push(error.message));
  page.on('request', (request) => request.url() !== url && !/^(data|blob):/.test(request.url()) && complaints.push(request.url()));
  await page.goto(url);
  await page.waitForSelector('body[data-drawn]', { timeout: 30000 }).catch(() => complaints.push('never finished'));
  assert.deepEqual(complaints, []);
  const marks = await page.$$eval('figure.drawn', (all) => all.map((figure) => figure.querySelectorAll('.role-mark > *').length));
  assert.equal(marks.length, figures);
  assert.ok(marks.every((count) => count > 0), `marks per figure: ${marks}`);
  assert.equal(await page.locator('b').count(), 0);
  return page;
}

async function download(page, figure, kind) {
  const waiting = page.waitForEvent('download');
  await page.locator('figure.drawn').nth(figure).getByRole('button', { name: kind }).click();
  return readFileSync(await (await waiting).path(), 'utf8');
}

// Three animals astride the antimeridian, whose ids and columns look like code.
const rows = pugmark('simulate', model, '--tracks', '3', '--rows', '300', '--collar=180,-40').trim().split('\n').slice(1).map((line, k) => {
  const [id, time, lon, lat, state] = line.split(',');
  return [hostile[id - 1], time, lon, lat, k % 11, hostile[k % 2], (state * state * (5 + (k * 7919) % 97) / 10).toFixed(2)].join(',');
});
writeFileSync(join(folder, 'collar.csv'), ['id,timestamp,lon,lat,a.b[0],</script><b>,=1+1 depth', ...rows].join('\n'));

pugmark('select', 'collar.csv', '--states', '2', '--transition', 'homogeneous', '--transition', 'sinusoidal(hour)', '--stream', 'step:gamma', '--stream', '=1+1 depth:gamma', '--report', 'select.html', '--criterion', 'aic');
await open('select.html', 12);

pugmark('fit', 'collar.csv', '--stream', 'step:gamma', '--stream', '</script><b>:categorical', '--dwell', 'negative_binomial',
  '--effect', 'step:mean ~ cyclic(hour) + random(id)', '--report', 'dwell.html');
await open('dwell.html', 10);

pugmark('fit', 'collar.csv', '--location-error', '100', '--imputations', '4', '--report', 'imputed.html');
const imputed = await open('imputed.html', 8);
assert.ok(await imputed.locator('figure.drawn').nth(1).locator('.mark-rule.role-mark > *').count() >= 1800);
assert.ok(await imputed.getByText('location share').count() > 0);

pugmark('fit', 'collar.csv', '--stream', '=1+1 depth:gamma', '--continuous-time', '--starts', '8', '--report', 'rates.html');
assert.equal(await (await open('rates.html', 10)).getByText('mean stay', { exact: true }).count(), 1);

pugmark('fit', 'collar.csv', '--transition', 'sinusoidal(hour) + `a.b[0]` + `</script><b>`', '-o', 'model.json');
pugmark('report', 'model.json', 'collar.csv', '--state-names', `${hostile[2]},${hostile[0]}`, '-o', 'fit.html', '--tables', 'tables');
const page = await open('fit.html', 10);
const drawn = (await page.locator('svg text').allTextContents()).join('\n');
for (const text of hostile) assert.ok(drawn.includes(text), text);

const notices = await page.locator('footer pre').textContent();
for (const text of ['d3-array', 'delaunator', 'topojson-client', 'vega-lite', 'Mike Bostock', 'University of Washington']) assert.ok(notices.includes(text), text);

const tracks = await download(page, 1, 'CSV');
const longitudes = tracks.trim().split('\n').filter((line) => line.startsWith('a.b[0]')).map((line) => Number(line.split(',')[3]));
assert.ok(Math.max(...longitudes) - Math.min(...longitudes) < 2);
assert.ok(tracks.includes("\n'=1+1,") && !/(^|,)=/m.test(tracks));
assert.equal(readFileSync(join(folder, 'tables', 'tracks.csv'), 'utf8'), tracks);
assert.match(await download(page, 1, 'SVG'), /^<svg.*&lt;\/script&gt;/s);

const series = page.locator('figure.drawn').nth(2);
await series.locator('select').selectOption({ index: 1 });
await series.locator('svg').hover({ position: { x: 400, y: 80 } });
const before = await series.locator('svg').textContent();
await page.mouse.wheel(0, -1500);
await page.waitForFunction((old) => document.querySelectorAll('figure.drawn')[2].querySelector('svg').textContent !== old, before, { timeout: 5000 });
console.log('The reports draw, download and zoom.');
