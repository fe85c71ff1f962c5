# Stops in the bot's `choose`, and leaves gdb when the game is over.
set breakpoint pending on
set confirm off
set print thread-events off
set print inferior-events off
break _exit
commands
  silent
  quit
end
# Once the library is loaded, its functions can be told from the harness's own.
tcatch load bot\.so
run
rbreak -q ^choose$
rbreak -q ^umatobi_bot::.*::choose\(<.*>\)\?$
continue
