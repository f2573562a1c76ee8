"""The concepts that another extractor found, for MEDRank to rank as the paper ranked MetaMap's.

PubTator file or table -> mentions -> concepts of the vocabulary -> a list of concepts for each article
"""
