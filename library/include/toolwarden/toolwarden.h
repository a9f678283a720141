#pragma once

#include <toolwarden/allowlist.h>
#include <toolwarden/storeguard.h>
