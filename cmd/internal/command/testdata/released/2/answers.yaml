# Answers from Northgate Streaming. Rung 2 (Propose) is the highest you can
# verify, because no number says how far your agent may raise the budget
# without approval (all 3 products). A buy on hold is already binding: a
# mistake costs up to 33.33% of the budget.
# Fill in what the seller puts in writing, and score the seller again with
# --answers. A term counts only with its source (an email, a contract) and its
# date (2027-01-31). What is blank or vague earns nothing, and nothing here
# improves on what the seller publishes.
format_version: 1
seller: "http://127.0.0.1:35767/mcp"

# The eight questions, in words. Questions 4 and 5 count only as the terms
# further down.
questions:
  # 1. [open, all rungs] On which rung does the seller's default set-up sit, and
  # which field puts it there?
  # Seen: Rung 2. The next needs the limits in numbers.
  # Good: A rung, and the name of the field that sets it.
  - number: 1
    answer:
    source:
    date:
  # 2. [open, rung 2] Before your agent changes spend, what does a person
  # approve: a summary, or the exact request?
  # Seen: create_media_buy accepts paused.
  # Good: The exact request, and a refusal if it changes afterwards.
  - number: 2
    answer:
    source:
    date:
  # 3. [open, rung 2] Does that approval leave a record that the other side can
  # check?
  # Seen: Nothing in the protocol says that a person approved.
  # Good: An audit_log_pointer with each buy, and access to get_plan_audit_logs.
  - number: 3
    answer:
    source:
    date:
  # 4. [open, DECIDING, rung 3] Which changes go through without approval
  # (conditional_self_serve), and up to what limits, as numbers, in writing?
  # Seen: No number says how far your agent may raise the budget without
  # approval (all 3 products).
  # Good: A number for each change, such as "budget up or down by 10%", in a
  # dated document.
  - number: 4
    answer:
    source:
    date:
  # 5. [settled, rung 4] On the inventory in question, what notice does
  # cancelling a live buy need, and what is the fee without it?
  # Seen: Every product has a price. At worst: 14 days notice, or 25% of what is
  # left; 7 days notice, or a fee of 2,500 USD.
  # Good: Days of notice, and a fee as a rate or an amount. full_commitment
  # means the whole budget.
  - number: 5
    answer:
    source:
    date:
  # 6. [open, rung 5] How much may your agent move without a person by default
  # (reallocation_threshold), and what happens to that if the plan's total is
  # cut mid-flight?
  # Seen: It is set in your plan, which the seller cannot show. create_media_buy
  # accepts plan_id.
  # Good: An amount well below the total, and who resets it after a cut.
  - number: 6
    answer:
    source:
    date:
  # 7. [open, rungs 3 and 5] Over how many days does your governance agent add
  # up spend (aggregation_window_days), and for which buyer agent, seller agent
  # and account?
  # Seen: Your governance agent, which holds your limits, was not checked.
  # Good: A number of days, and a key that a second agent or account cannot slip
  # past.
  - number: 7
    answer:
    source:
    date:
  # 8. [open, all rungs] Which AdCP release does the seller run, and what does
  # an upgrade do to your plan's configuration?
  # Seen: The seller advertises 3.1 and answered in 3.1.
  # Good: A release such as 3.1, notice before upgrades, and who migrates the
  # plan.
  - number: 8
    answer:
    source:
    date:

# Fields that could not be seen. Does the seller honour them?
tool_fields:

# The changes allowed on a live buy, for products that publish none. Add an
# entry for any other action, such as extend_flight. Modes: self_serve,
# conditional_self_serve, requires_approval, seller_managed.
actions:

# Question 4: the limits of each conditional_self_serve change, as numbers.
# One limit is enough.
tolerances:
  - action: increase_budget
    max_delta_percent: 10%
    max_delta_amount:            # such as 5,000 USD
    max_result_amount:           # such as 5,000 USD
    products:                    # ids or names; blank means all
    source: Insertion order 5120
    date: 2027-01-02
    in_writing: yes
    expires: 2099-12-31

# Question 5: cancellation terms. Fees: none, fixed_fee, percent_remaining,
# full_commitment.
cancellation:

# Your own plan, not the seller's. It appears in your scorecard. Its figures
# stay out of an exhibit.
plan:
  total:                         # such as 250000 USD
  reallocation_threshold:        # above this a person must approve
  reallocation_unlimited:        # yes, instead of a threshold
  human_review_required:         # yes or no
  governance_mode:               # audit, advisory or enforce
