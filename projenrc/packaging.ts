import { awscdk } from 'projen';
import { addHandlers } from './handlers';

type Names = Pick<awscdk.AwsCdkConstructLibraryOptions, 'publishToPypi' | 'publishToMaven' | 'publishToGo' | 'publishToNuget'>;

/** What the package is called in each language. Maven and Go want names that the repository's owner controls. */
export function packageNames(name: string, repositoryUrl: string): Names {
  const { hostname, pathname } = new URL(repositoryUrl);
  const owners = pathname.split('/').slice(1, -1);
  const domain = hostname === 'github.com' ? 'github.io' : hostname;
  const mavenGroupId = [...domain.split('.').reverse(), ...owners].join('.').toLowerCase();
  return {
    publishToPypi: { distName: name, module: name.replace(/-/g, '_') },
    publishToMaven: { mavenGroupId, mavenArtifactId: name, javaPackage: `${mavenGroupId}.${name}`.replace(/-/g, '') },
    publishToGo: { moduleName: [hostname, ...owners, `${name}-go`].join('/') },
    publishToNuget: { packageId: 'CdkLakeFormationLinks', dotNetNamespace: 'CdkLakeFormationLinks' },
  };
}

/** What goes into the packages, and the guard on their API. */
export function addPackaging(project: awscdk.AwsCdkConstructLibrary): void {
  addHandlers(project);
  project.addFields({
    files: [
      'assets', 'lib', '!lib/cli/**/*.d.ts', '!lib/handlers', '.jsii', '.jsii.tabl.json', 'API.md', 'CHANGELOG.md',
      'docs',
    ],
    // What can be imported is kept for good, so the rest of lib/ cannot be.
    exports: { '.': { types: './lib/index.d.ts', default: './lib/index.js' }, './package.json': './package.json', './.jsii': './.jsii' },
  });
  for (const language of ['js', 'java', 'python', 'dotnet']) {
    project.tasks.tryFind(`package:${language}`)?.reset(`jsii-pacmak --no-npmignore --target ${language}`);
  }
  project.tasks.tryFind('package:go')?.reset('tsx projenrc/package-go.ts dist');
  // Source maps are most of lib/, and Node reads them on every require.
  project.tsconfig?.file.addDeletionOverride('compilerOptions.inlineSourceMap');
  project.tsconfig?.file.addDeletionOverride('compilerOptions.inlineSources');
  project.compileTask.exec('tsx projenrc/lazy-index.ts');
  // npm would do this as it installs, but the Python wheel runs the file just as it was packed.
  project.compileTask.exec('node -e "fs.chmodSync(\'lib/cli/lakelinks.js\', 0o755)"');

  // An install from a git URL has no lib/. npm also runs this on every pack, which must not compile again.
  project.setScript('prepare', 'node -e "process.exit(+!fs.existsSync(\'lib/index.js\'))" || projen compile');

  project.package.file.addOverride('jsii.metadata.jsii.rosetta.strict', true);
  project.postCompileTask.spawn(project.addTask('rosetta', {
    description: 'Compile the samples in the README and doc comments, and translate them for each language',
    exec: 'jsii-rosetta extract --strict',
  }));

  // projen's own task compares with the npm registry, and passes when it finds nothing there.
  project.removeTask('compat');
  project.postCompileTask.spawn(project.addTask('compat', {
    description: 'Fail if the compiled API breaks the baseline',
    exec: 'tsx projenrc/api-baseline.ts check',
  }));
  project.addTask('compat:baseline', {
    description: 'Move the baseline to the current API',
    steps: [{ spawn: project.compileTask.name }, { exec: 'tsx projenrc/api-baseline.ts write' }],
  });
  project.gitattributes.addAttributes('/test/api-baseline.json', 'linguist-generated');
}
