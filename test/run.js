// Runs the tests in Node beside those in the browser, which leave the processor idle now and then.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';

const inNode = spawn(process.execPath, ['--test', 'test/cli/cli.test.js', 'test/fleet/targets.test.js']);
const inBrowser = spawn('web-test-runner', { stdio: 'inherit', shell: true });
const [report, [nodeCode], [browserCode]] = await Promise.all([
  text(inNode.stdout),
  once(inNode, 'exit'),
  once(inBrowser, 'exit'),
]);
console.log(report);
process.exitCode = nodeCode === 0 && browserCode === 0 ? 0 : 1;
