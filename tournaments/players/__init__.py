"""Who is in a campaign, and who plays which knight. It lies above the bouts, deals and purses that follow them."""
