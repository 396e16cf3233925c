export default {
  globs: [
    'src/elements/{provider/offline-mode-provider,banner/incident-banner,guard/readonly-guard,saved-pages/saved-pages,events}.ts',
  ],
  packagejson: false,
  plugins: [
    {
      name: 'public-surface',
      // Lists what users can call, at the paths where the package has it.
      packageLinkPhase({ customElementsManifest }) {
        const published = JSON.stringify(customElementsManifest.modules).replace(
          /"\/?src\/([^"]+)\.[tj]s"/g,
          '"dist/lib/$1.js"',
        );
        customElementsManifest.modules = JSON.parse(published).sort((a, b) => a.path.localeCompare(b.path));
        for (const declaration of customElementsManifest.modules.flatMap(
          ({ declarations }) => declarations,
        )) {
          // What stands between is not exported.
          if (declaration.customElement) declaration.superclass = { name: 'HTMLElement', package: 'global:' };
          declaration.members &&= declaration.members.filter(
            ({ privacy = 'public' }) => privacy === 'public',
          );
        }
      },
    },
  ],
};
