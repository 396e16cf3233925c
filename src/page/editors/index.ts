import { ckeditor } from './ckeditor.js';
import { codemirror5 } from './codemirror5.js';
import { codemirror6 } from './codemirror6.js';
import type { EditorKind } from './editor.js';
import { quill } from './quill.js';
import { tinymce } from './tinymce.js';
import { trix } from './trix.js';

export const EDITORS: EditorKind[] = [tinymce, ckeditor, codemirror5, codemirror6, trix, quill];
