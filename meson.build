project('gisel', 'c',
  version: '0.2.0',
  license: 'Apache-2.0',
  meson_version: '>= 0.63',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=3'])

compiler = meson.get_compiler('c')
add_project_arguments(
  '-D_XOPEN_SOURCE=700',
  compiler.get_supported_arguments(
    '-Wconversion', '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes', '-Wvla', '-Wformat=2',
    '-Wno-missing-field-initializers'),
  language: 'c')

# Packed relocations (DT_RELR) are a fiftieth of the size, so a program starts sooner. A linker may write them for a
# dynamic linker that cannot read them, so the check runs a program.
packs_relocations = '-Wl,-z,pack-relative-relocs'
if meson.can_run_host_binaries() and compiler.has_link_argument(packs_relocations)
  trial = compiler.run('static int x, *volatile p = &x; int main(void) { return p != &x; }',
    args: packs_relocations, name: 'packed relocations')
  if trial.compiled() and trial.returncode() == 0
    add_project_link_arguments(packs_relocations, language: 'c')
  endif
endif

public_headers = include_directories('include')
internal_headers = [public_headers, include_directories('.')]
internal_arguments = ['-DGISEL_SHORT_NAMES', '-DGISEL_VERSION_STRING="@0@"'.format(meson.project_version())]

dependencies = [
  dependency('yaml-0.1'),
  dependency('libxxhash').partial_dependency(compile_args: true, includes: true),
  compiler.find_library('m', required: false),
]

sources = []
library_arguments = internal_arguments + '-funwind-tables' # A C++ exception from a host's callback passes through.
# The library makes and copies many small structs. A vectorized copy stalls on the narrower stores just before it, and
# the string instructions of x86 take longer to start than a call of memset.
library_arguments += compiler.get_supported_arguments('-fno-tree-slp-vectorize', '-mstringop-strategy=libcall')
subdir('support')
subdir('mir')
subdir('ir')
subdir('irtranslator')
subdir('combiner')
subdir('legalizer')
subdir('regbank')
subdir('isel')
subdir('codegen')
subdir('exec')
subdir('rulecheck')
subdir('targets')
subdir('pipeline')

installs = not meson.is_subproject()
libgisel = shared_library('gisel', sources,
  objects: core.extract_all_objects(recursive: false),
  c_args: library_arguments,
  include_directories: internal_headers,
  implicit_include_directories: false,
  dependencies: dependencies,
  gnu_symbol_visibility: 'hidden',
  override_options: ['b_lto=false'],
  link_args: compiler.get_supported_link_arguments('-Wl,-Bsymbolic-functions'), # Its own calls need no look-up.
  version: meson.project_version(),
  build_by_default: installs,
  install: installs)
objects = libgisel.extract_all_objects(recursive: true)

# An archive shows the linker even hidden names, and a user may have a function `fail` too. So the static library
# holds one object, in which only gisel_* is global.
joined = custom_target(input: objects, output: 'joined.o',
  command: [compiler.cmd_array(), '-r', '-nostdlib', '-o', '@OUTPUT@', '@INPUT@'])
sealed = custom_target(input: joined, output: 'gisel.o',
  command: [find_program('objcopy'), '--localize-hidden', '@INPUT@', '@OUTPUT@'])
gisel_dep = declare_dependency(
  link_with: static_library('gisel', sealed, install: installs),
  dependencies: dependencies,
  include_directories: public_headers)
meson.override_dependency('gisel', gisel_dep)

# For the tools, which then hold only what they use, and for unit tests.
internal_dep = declare_dependency(
  link_with: static_library('gisel_internal', objects: objects, build_by_default: false),
  dependencies: dependencies,
  include_directories: public_headers)

if installs
  install_subdir('include/gisel', install_dir: get_option('includedir'))
  install_man('docs/man/gisel.1', 'docs/man/gisel-reduce.1', 'docs/man/gisel-rules.1', 'docs/man/gisel-run.1')
  # With the run path, a program finds the library in any prefix. Naming the target also makes the
  # gisel-uninstalled.pc of the build folder right.
  import('pkgconfig').generate(libgisel, name: 'gisel',
    description: 'Instruction selection and code generation for RISC-V, BPF and Lanai',
    libraries: get_option('prefix') == '/usr' ? [] : '-Wl,-rpath,${libdir}',
    libraries_private: ['-lyaml', '-lm'])
endif

# The tools are declared here so that they land in the top of the build directory.
subdir('tools')
tools = {}
foreach name, tool_sources : sources_of_tools
  loads_plugins = name == 'gisel' # So it holds and exports the whole API.
  tools += {name: executable(name, tool_sources, objects: loads_plugins ? objects : [], export_dynamic: loads_plugins,
    dependencies: [internal_dep, loads_plugins ? dependency('dl') : []],
    implicit_include_directories: false, build_by_default: installs, install: installs)}
  meson.override_find_program(name, tools[name])
endforeach

if get_option('tests') and not meson.is_subproject()
  subdir('examples')
  subdir('tests')
  subdir('benchmarks')
endif
