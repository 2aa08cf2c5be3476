/* cell_decoder.h: turns the data of a layer or chunk into cells, as it arrives, in little memory.
 * Faults go to the document, and after one the calls do nothing. */
#pragma once

#include "load/tree/document.h"

struct cell_decoder;

/* Lives as long as the document's tree, and serves one run of cells after another. */
struct cell_decoder *cell_decoder_new(struct document *document);

/* Starts a run of `layer`'s cells, whose place is recorded in `run` at the end.
 * `sized` is the node whose width and height bound the run, or NULL if they are yet to come.
 * `format` holds the "encoding" and "compression"; it is NULL for plain gids. */
void cell_decoder_begin(struct cell_decoder *decoder, struct node *layer, struct node *run,
                        const struct node *sized, const struct node *format);
/* Adds text in the run's encoding, which may be split anywhere. */
void cell_decoder_add_text(struct cell_decoder *decoder, const char *text, size_t length);
/* Adds bytes that have already been decoded from base64. */
void cell_decoder_add_bytes(struct cell_decoder *decoder, const unsigned char *bytes, size_t size);
/* Adds one gid, written in decimal. */
void cell_decoder_add_gid(struct cell_decoder *decoder, const char *digits, size_t length);
void cell_decoder_end(struct cell_decoder *decoder);
