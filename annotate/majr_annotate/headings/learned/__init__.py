"""The method `learned`: MEDRank as one stage among several, as the paper has it inside MTI.

    passages -> reading -> candidates -> first network -> shortlist in context -> second network -> headings

A `reading` holds what the text alone shows. `statistics` add what indexed records taught.
"""
