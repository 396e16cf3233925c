import { startDemo } from './proxy.js';

try {
  const { origin } = await startDemo(Number(process.env.PORT ?? 8080));
  console.log(`The demo is at ${origin}/`);
} catch (error) {
  console.error(`The demo cannot start: ${error.message}. Choose another port with PORT.`);
  process.exitCode = 1;
}
