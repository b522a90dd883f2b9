// The command line. An option's visibility names the commands that take it.
include "llvm/Option/OptParser.td"

def Lint : OptionVisibility;
def Explain : OptionVisibility;
def TranslateDb : OptionVisibility;
def Map : OptionVisibility;
def Verify : OptionVisibility;

class Switch<string name, list<OptionVisibility> commands, string help>
    : Flag<["--", "-"], name>, HelpText<help> {
  let Visibility = commands;
}

// Takes both --name=VALUE and --name VALUE.
multiclass Valued<string name, string value, list<OptionVisibility> commands, string help> {
  let Visibility = commands in {
    def NAME : Joined<["--", "-"], name # "=">, MetaVarName<value>, HelpText<help>;
    def NAME # _separate : Separate<["--", "-"], name>, Alias<!cast<Joined>(NAME)>;
  }
}

// Takes -x VALUE and -x=VALUE.
multiclass Short<string name, string value, list<OptionVisibility> commands, string help> {
  let Visibility = commands in {
    def NAME : Separate<["-"], name>, MetaVarName<value>, HelpText<help>;
    def NAME # _joined : Joined<["-"], name # "=">, Alias<!cast<Separate>(NAME)>;
  }
}

defvar Every = [Lint, Explain, TranslateDb, Map, Verify];

def help : Switch<"help", Every, "Show this help">;
def : Flag<["-"], "h">, Alias<help> { let Visibility = Every; }
def version : Switch<"version", Every, "Show the version">;

// How files are parsed.
defm database : Short<"p", "BUILD", [Lint, TranslateDb, Map], "The folder that holds compile_commands.json">;
defm arch : Valued<"arch", "sm_NN", [Lint, TranslateDb, Map, Verify], "The GPU to lint for, whatever the flags say">;
defm cuda_path : Valued<"cuda-path", "DIR", [Lint, TranslateDb, Map, Verify], "The CUDA Toolkit, or 'none' for the built-in declarations">;

// What is reported.
defm checks : Valued<"checks", "GLOBS", [Lint, Map, Verify], "Turn checks on or off, as in 'smem-bank-conflict,-smem-limit'">;
defm kernel : Valued<"kernel", "GLOBS", [Lint, Map], "Analyse only these kernels; a generic entry also goes by its operator's name">;
def list_checks : Switch<"list-checks", [Lint], "List the checks, and which are on">;
def possible : Switch<"possible", [Lint, Map], "Also report faults that rest on a guess">;
def verbose : Switch<"verbose", [Lint], "Also show parse errors, and why a kernel was not fully checked">;
def : Flag<["-"], "v">, Alias<verbose> { let Visibility = [Lint]; }
defm format : Valued<"format", "FORMAT", [Lint, Verify], "text (default) or json; for findings also sarif, github or gitlab">;
defm baseline : Valued<"baseline", "FILE", [Lint], "Report only findings that are not in FILE">;
defm write_baseline : Valued<"write-baseline", "FILE", [Lint], "Accept today's findings by writing them to FILE">;
defm html : Valued<"html", "OUT", [Map], "Write the map as one page, with findings and bank conflicts">;

// Fixes.
def fix : Switch<"fix", [Lint], "Apply the fixes, and report what remains">;
def diff : Switch<"diff", [Lint], "Print the fixes as a patch, in place of the report">;
defm export_fixes : Valued<"export-fixes", "FILE", [Lint], "Write the fixes as clang-tidy's YAML">;
defm export_to : Valued<"export", "DIR", [Verify], "Only write a folder to run on a machine with a GPU">;
defm time_limit : Valued<"time-limit", "SECONDS", [Verify], "Stop each run after this long (default: 120)">;
defm logs : Valued<"logs", "DIR", [Verify], "Keep the output of each build and run">;

// How the work is done.
def jobs : JoinedOrSeparate<["-"], "j">, MetaVarName<"N">,
           HelpText<"Lint N files at a time (default: all cores)"> { let Visibility = [Lint]; }
defm effort : Valued<"effort", "N", [Lint, Map], "Multiply the limits on work by N (default: 1)">;
defm shard : Valued<"shard", "I/N", [Lint], "Lint part I of N, counted from 1">;
def no_cache : Switch<"no-cache", [Lint, Map], "Neither read nor write the cache">;
defm timeout : Valued<"timeout", "SECONDS", [Lint, Map], "Take a file for hung after this much CPU time (default: 300)">;
def dry_run : Switch<"dry-run", [Lint], "Only list the files that would be parsed, with their flags">;
def in_process : Switch<"in-process", [Lint, Map], "Use no workers, for a debugger or profiler">, Flags<[HelpHidden]>;
def no_fix_notes : Switch<"no-fix-notes", [Lint], "Look for no fixes, which saves confirming them">, Flags<[HelpHidden]>;

defm output : Short<"o", "DIR", [TranslateDb], "The folder to write compile_commands.json to">;
