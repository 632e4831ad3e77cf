/* command.h - the commands, a file each, and what they have in common. */
#ifndef SORTSTEP_CLI_COMMAND_H
#define SORTSTEP_CLI_COMMAND_H

#include "cli/arguments.h"
#include "step/execution.h"

/* ARGV starts with the command's name.  Returns the exit status. */
typedef int command_main(struct arena *arena, char *const *argv);

command_main batch_command;
command_main check_command;
command_main convert_command;
command_main compare_command;
command_main copybook_command;
command_main icetool_command;
command_main idcams_command;
command_main jcl_command;
command_main show_command;
command_main sort_command;
command_main takefile_command;
command_main trend_command;

struct console command_console(void);
/* The defaults, from the machine and the clock. */
struct arguments *command_arguments(struct arena *arena);

/* Reads ARGV over those defaults, and the command's own options into REQUEST.  NULL if it has answered
 * --help, with USAGE before the options, or --version.  An error in the arguments is left in their diag. */
struct arguments *command_read(struct arena *arena, char *const *argv, const char *usage,
                               const struct option_row *const *tables, void *request);

/* Prints DIAG, and returns 16. */
int command_fail(struct arena *arena, const struct diag *diag);

/* Runs PROGRAM, unless the arguments were wrong, and writes the report that they ask for. */
int command_execute(struct arguments *arguments, const char *name, program_main *program);

/* A whole command that takes just the options of a step, and DDs. */
int command_run_program(struct arena *arena, char *const *argv, const char *name, const char *usage,
                        program_main *program);

#endif
