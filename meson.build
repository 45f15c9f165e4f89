project('gisel', 'c',
  version: '0.1.0',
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

public_headers = include_directories('include')
internal_headers = [public_headers, include_directories('.')]
internal_arguments = ['-DGISEL_SHORT_NAMES', '-DGISEL_VERSION_STRING="@0@"'.format(meson.project_version())]

dependencies = [
  dependency('yaml-0.1'),
  dependency('libxxhash').partial_dependency(compile_args: true, includes: true),
  compiler.find_library('m', required: false),
]

sources = []
compact_sources = [] # Little of a compilation's time is spent in these.
subdir('support')
subdir('mir')
subdir('irtranslator')
subdir('legalizer')
subdir('regbank')
subdir('isel')
subdir('codegen')
subdir('targets')
subdir('pipeline')

# Three things keep the shared library under 1.5 MB: -Os for some sources, no unwind tables but those of the debug
# information, and packed relocations where libc knows them.
saves_space = get_option('optimization') in ['1', '2', '3', 's'] and get_option('b_sanitize') == 'none'
library_settings = {
  'c_args': internal_arguments + (saves_space ? ['-fno-asynchronous-unwind-tables', '-fno-unwind-tables'] : []),
  'include_directories': internal_headers,
  'implicit_include_directories': false,
  'dependencies': dependencies,
  'gnu_symbol_visibility': 'hidden',
}
packed_relocations = (compiler.has_header_symbol('elf.h', 'DT_RELR') ?
  compiler.get_supported_link_arguments('-Wl,-z,pack-relative-relocs') : [])
compact = static_library('gisel_compact', compact_sources, kwargs: library_settings, pic: true,
  override_options: ['b_lto=false'] + (saves_space ? ['optimization=s'] : []), build_by_default: false)
compact_objects = compact.extract_all_objects(recursive: false)

installs = not meson.is_subproject()
libgisel = shared_library('gisel', sources, kwargs: library_settings,
  objects: compact_objects,
  link_args: packed_relocations,
  override_options: ['b_lto=false'],
  version: meson.project_version(),
  build_by_default: installs,
  install: installs)
objects = [libgisel.extract_all_objects(recursive: false), compact_objects]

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
  install_man('docs/man/gisel.1', 'docs/man/gisel-rules.1', 'docs/man/gisel-run.1')
  # With the run path, a program finds the library in any prefix.
  import('pkgconfig').generate(name: 'gisel',
    description: 'Instruction selection and code generation for BPF and Lanai',
    libraries: ['-L${libdir}', get_option('prefix') == '/usr' ? [] : '-Wl,-rpath,${libdir}', '-lgisel'],
    libraries_private: ['-lyaml', '-lm'])
endif

# Loading shared libraries takes a third of the time that gisel needs for a small file.
links_statically = get_option('static_tool').require(
  get_option('b_sanitize') == 'none' and get_option('optimization') in ['2', '3'] and
  compiler.links('int main(void) { return 0; }', args: ['-static', '-lyaml', '-lm'], name: 'a static program'),
  error_message: 'it needs an optimized build without sanitizers, and static libc and libyaml').allowed()
static_link = {
  'sources': files('tools/heap.c'),
  'c_args': '-DUSES_HUGE_PAGES',
  'objects': objects,
  'include_directories': public_headers,
  'link_args': ['-static', '-lyaml', '-lm'],
}

# The tools are declared here so that they land in the top of the build directory.
subdir('tools')
tools = {}
foreach name, tool_sources : sources_of_tools
  tools += {name: executable(name, tool_sources,
    kwargs: name == 'gisel' and links_statically ? static_link : {'dependencies': internal_dep},
    implicit_include_directories: false, build_by_default: installs, install: installs)}
  meson.override_find_program(name, tools[name])
endforeach

if get_option('tests') and not meson.is_subproject()
  subdir('examples')
  subdir('tests')
  subdir('benchmarks')
endif
