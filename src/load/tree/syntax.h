/* syntax.h: file_is_well_formed() is declared in load/file_kind.h. */
#pragma once
