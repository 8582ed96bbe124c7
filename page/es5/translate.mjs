// Prints a script in ECMAScript 5, after the built-in functions that later editions added.

import { readFileSync } from 'node:fs';
import babel from '@babel/standalone';

const packaged = (name) => readFileSync(new URL(import.meta.resolve(`core-js-bundle/${name}`)), 'utf8');
const options = { presets: [['env', { targets: { ie: 11 }, modules: false }]], sourceType: 'script', comments: false };
const { code } = babel.transform(readFileSync(process.argv[2], 'utf8'), options);
console.log(`/* core-js\n${packaged('LICENSE')}*/\n${packaged('minified.js')}\n${code}`);
