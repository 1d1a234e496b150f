#!/usr/bin/env bash
# package: @opencode/cli@2.2.5
# Drives OpenCode 2, which is another package, through the scenarios of version 1.
# Its scenario `upgrade` also needs version 1, which any run of that drive installs.
V2=1
source "$LAB/drive/opencode.sh"
