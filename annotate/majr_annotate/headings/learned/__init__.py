"""The method `learned`: MEDRank as one stage among several, as the paper has it inside MTI.

    passages -> text features -> candidates -> first network -> shortlist in context -> second network -> headings

`TextFeatures` hold what the text alone shows. `HeadingStatistics` add what indexed records taught.
"""
