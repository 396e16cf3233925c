import {
  comeBack,
  declare,
  expect,
  journey,
  posts,
  recover,
  until,
  untilDrafts,
} from '../support/journey.js';

const BANNER = 'incident-banner';
const script = (path) => `<script src="/node_modules/${path}"></script>`;
const style = (path) => `<link rel="stylesheet" href="/node_modules/${path}">`;
const CODEMIRROR_6 = {
  '@codemirror/view': '/node_modules/@codemirror/view/dist/index.js',
  '@codemirror/state': '/node_modules/@codemirror/state/dist/index.js',
  '@marijn/find-cluster-break': '/node_modules/@marijn/find-cluster-break/src/index.js',
  'style-mod': '/node_modules/style-mod/src/style-mod.js',
  'w3c-keyname': '/node_modules/w3c-keyname/index.js',
  crelt: '/node_modules/crelt/index.js',
};

const RICH = '<p><strong>Bold</strong> start</p><ul><li>One</li></ul>';
const PLAIN = 'first\n  second';
const textarea = (text) => `<textarea name="text">${text}</textarea>`;
const copiedOnSubmit = (read) =>
  `document.forms[0].onsubmit = () => void (document.forms[0].text.value = ${read})`;

/** Each is the real package, set up as its own manual says. `start` gives `window.read`. */
const EDITORS = {
  TinyMCE: {
    head: script('tinymce/tinymce.min.js'),
    field: textarea,
    start: `const [editor] = await tinymce.init({ selector: 'textarea', license_key: 'gpl', promotion: false, menubar: false, height: 200, plugins: 'lists' });
      window.read = () => editor.getContent()`,
    area: 'iframe',
  },
  'CKEditor 5': {
    head: script('ckeditor5/dist/browser/ckeditor5.umd.js') + style('ckeditor5/dist/browser/ckeditor5.css'),
    field: textarea,
    start: `const { ClassicEditor, Essentials, Paragraph, Bold, List } = CKEDITOR;
      const editor = await ClassicEditor.create({ attachTo: document.forms[0].text, licenseKey: 'GPL', plugins: [Essentials, Paragraph, Bold, List] });
      window.read = () => editor.getData({ skipListItemIds: true })`,
    area: '.ck-editor__editable',
  },
  'CodeMirror 5': {
    head:
      script('codemirror5/lib/codemirror.js') +
      style('codemirror5/lib/codemirror.css') +
      '<style>.CodeMirror { height: 80px }</style>',
    field: textarea,
    start:
      'const editor = CodeMirror.fromTextArea(document.forms[0].text); window.read = () => editor.getValue()',
    area: '.CodeMirror',
    plain: true,
  },
  'CodeMirror 6': {
    head: `<script type="importmap">${JSON.stringify({ imports: CODEMIRROR_6 })}</script>`,
    field: (text) => `<input type="hidden" name="text" value="${text}"><div id="editor"></div>`,
    start: `const { EditorView } = await import('@codemirror/view');
      const view = new EditorView({ doc: document.forms[0].text.value, parent: document.querySelector('#editor') });
      window.read = () => view.state.doc.toString(); ${copiedOnSubmit('read()')}`,
    area: '.cm-content',
    plain: true,
  },
  Trix: {
    head: script('trix/dist/trix.umd.min.js') + style('trix/dist/trix.css'),
    field: (text) =>
      `<input type="hidden" id="text" name="text" value="${text}"><trix-editor input="text"></trix-editor>`,
    start: `window.read = () => document.querySelector('trix-editor').editor && document.querySelector('trix-editor').value`,
    area: 'trix-editor',
  },
  Quill: {
    head: script('quill/dist/quill.js') + style('quill/dist/quill.snow.css'),
    field: (text) => `<input type="hidden" name="text"><div><div id="editor">${text}</div></div>`,
    start: `const editor = new Quill('#editor', { theme: 'snow' }); delete window.Quill;
      window.read = () => editor.getSemanticHTML(); ${copiedOnSubmit('read()')}`,
    area: '.ql-editor',
  },
};

/** An editor loads parts of itself late, and the copy needs them. */
const untilPartsSaved = (tab) =>
  tab.until(async () => {
    const parts = performance
      .getEntriesByType('resource')
      .filter(({ name }) => /node_modules.*js$/.test(name));
    return (await Promise.all(parts.map(({ name }) => caches.match(name)))).every(Boolean);
  });

const sent = async (site) =>
  (await posts(site)).map(({ fields }) => fields.text.replace(/\r| data-list-item-id="\w+"/g, ''));

for (const [name, { head, field, start, area, plain }] of Object.entries(EDITORS)) {
  describe(name, () => {
    const page = (
      text,
    ) => `<form method="post" action="/book"><input type="hidden" name="token" value="first">${field(text)}
      <button id="save">Save</button></form><script type="module">${start}</script>`;
    const FIRST = plain ? PLAIN : RICH;
    const read = (tab) => tab.until(() => window.read?.());
    const untilRead = (tab, text) => tab.until((text) => window.read?.() === text, text);

    /** Types into the editor alone, and gives all that it then holds. */
    async function type(tab, keys, { early = false } = {}) {
      await tab.click(area);
      if (!early) await tab.untilAttended();
      for (const key of keys) await tab.press(key);
      const text = await tab.until((keys) => window.read().includes(keys) && window.read(), keys);
      expect(text).to.match(plain ? /\n {2}/ : /<strong>.*<li/s);
      return text;
    }

    it("gets its text back with its formatting: in a copy, after Reload, and over a colleague's if the person chooses", async () => {
      const routes = { '/booked': { page: { head: '', body: '' } }, '/book': { status: 502 } };
      const { site, tab } = await journey({ head, body: page(FIRST), routes, visit: ['/booked', '/today'] });
      await read(tab);
      await untilPartsSaved(tab);
      const text = await type(tab, 'zq');
      await site.fail(502);
      await tab.reload();
      await untilRead(tab, text);
      await tab.click('#save');
      await tab.untilText('not sent', BANNER);
      await comeBack(site, tab);
      await untilRead(tab, text);
      expect(await tab.untilText('was put back', BANNER)).not.to.match(/could not|has changed/);
      await tab.click('#save');
      await tab.untilText('may have been saved', BANNER);
      expect(await sent(site)).to.deep.equal([text]);

      await site.configure({ body: page(FIRST.replace(/start|first/, 'theirs')) });
      await tab.goto('/today');
      await read(tab);
      await tab.pressInBanner('restore');
      await tab.untilText('has changed', BANNER);
      expect(await read(tab)).to.include('theirs');
      await tab.pressInBanner('choose');
      await untilRead(tab, text);
      await site.route('/book', null);
      await tab.follow('#save');
      expect(await sent(site)).to.deep.equal([text, text]);
      await untilDrafts(tab, 0);
    });

    it("keeps what is typed before the script's later part has come", async () => {
      const { site, tab } = await journey({ head, body: page(FIRST), visit: [] });
      const path = await site.laterPart();
      await site.route(path, { status: 404 });
      await tab.goto('/today');
      await site.route(path, { file: path.replace('/offline-mode', 'dist'), hold: true });
      await tab.goto('/today');
      await read(tab);
      await type(tab, 'zq', { early: true });
      await site.route(path, null);
      await site.release(path);
      await tab.untilAttended();
      await declare(site, tab);
      await recover(site, tab);
      await tab.goto('/today');
      await until(async () => `${await read(tab)} ${await tab.text(BANNER)}`.includes('zq'));
    });
  });
}
