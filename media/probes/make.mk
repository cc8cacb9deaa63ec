# Read through MAKEFILES before the project's own makefile. It runs the recipes of a test goal through recipe.cjs.
MAKEFILE_LIST :=
fleet_goals := test% check% lint% ci verify
fleet_shell := $(dir $(FLEET_RESULTS))recipe.sh
# The goal and the tasks that it needs, as opposed to files such as `cart.o`.
fleet_task = $(if $(findstring .,$@)$(findstring /,$@),$(filter $(fleet_goals),$@),$@)

# One shell for a whole recipe cannot be wrapped. A line marked with `-` may fail, and only make can tell which.
define fleet_wrap
ifneq ($$(filter sh bash dash zsh,$$(notdir $$(SHELL))),)
ifeq ($$(shell grep -ls '^\.ONESHELL' $$(MAKEFILE_LIST) /dev/null),)
fleet_own := $$(SHELL)
fleet_mode := $$(if $$(shell grep -lsE '^([[:space:]]+[@+]*-[^-]|\.IGNORE)' $$(MAKEFILE_LIST) /dev/null),stop,defer)
override SHELL = $$(if $$(fleet_task),/bin/sh $(fleet_shell) $$(fleet_mode) )$$(fleet_own)
endif
endif
endef

# GPATH is the one variable that make expands after it has read every makefile.
ifeq ($(words $(FLEET_RESULTS))$(filter-out $(fleet_goals),$(or $(MAKECMDGOALS),none)),1)
GPATH = $(if $(fleet_own),,$(eval $(fleet_wrap)))
endif
