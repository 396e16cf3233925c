import type { Framework } from './framework.js';
import { htmx2 } from './htmx2.js';
import { htmx4 } from './htmx4.js';
import { inertia } from './inertia.js';
import { livewire } from './livewire.js';
import { turbo } from './turbo.js';
import { unpoly } from './unpoly.js';

export const FRAMEWORKS: Framework[] = [htmx2, htmx4, turbo, inertia, unpoly, livewire];

export const isPreview = (): boolean => FRAMEWORKS.some((framework) => framework.isPreview?.());
export const isFromMemory = (): boolean => FRAMEWORKS.some((framework) => framework.isFromMemory?.());
export const forgetPages = (): void => FRAMEWORKS.forEach((framework) => framework.forgetPages?.());
