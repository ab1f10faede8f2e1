#!/bin/sh
read -r turn; echo '{"type": "click", "x": 215, "y": 88}'
read -r turn; printf '%s\n' '["click 117 196", "type 12\\n", "key ctrl+s"]'
read -r turn; echo '{"type": "done"}'
