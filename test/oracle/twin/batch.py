"""Sentences as rows: one for each root and word, in the order of a packed sequence."""

import torch
from torch.nn.utils.rnn import pack_padded_sequence


class Layout:
    """Moves between sequences laid end to end, their packed rows, and a padded table."""

    def __init__(self, lengths):
        self.lengths = torch.tensor(lengths)
        self.present = torch.arange(max(lengths)) < self.lengths[:, None]
        items = self.present.flatten().cumsum(0).view_as(self.present) - 1
        self.packing = pack_padded_sequence(items, self.lengths, batch_first=True, enforce_sorted=False)
        self.item_of_row = self.packing.data
        self.owner_of_row = torch.repeat_interleave(self.lengths)[self.item_of_row]
        self.row_of_cell = self.item_of_row.argsort()[items]

    def rows(self, items):
        return torch.tensor(items)[self.item_of_row]

    def packed(self, rows):
        return self.packing._replace(data=rows)

    def padded(self, rows):
        """The padding repeats each sequence's last row."""
        return rows[self.row_of_cell]


class Batch(Layout):
    def __init__(self, examples):
        super().__init__([len(example["forms"]) + 1 for example in examples])
        self.examples = examples
        self.is_word = self.present & (torch.arange(self.present.shape[1]) > 0)

    def column(self, name):
        """The sentences' cells end to end, with None for each root."""
        return [cell for example in self.examples for cell in [None, *example[name]]]

    def classes(self, name, index):
        """For each row, with -1 where there is no class."""
        return self.rows([index.get(cell, -1) for cell in self.column(name)])


def index_of(items, first=0):
    return {item: first + place for place, item in enumerate(items)}
