// Prints a script in ECMAScript 5, after the built-in functions that later editions added.

const { readFileSync } = require('node:fs');
const typescript = require('typescript');

const read = (path) => readFileSync(require.resolve(path), 'utf8');
const compilerOptions = { target: 'ES5', downlevelIteration: true, removeComments: true };
const { outputText } = typescript.transpileModule(read(process.argv[2]), { compilerOptions });
console.log(`/* core-js\n${read('core-js-bundle/LICENSE')}*/\n${read('core-js-bundle/minified.js')}\n${outputText}`);
