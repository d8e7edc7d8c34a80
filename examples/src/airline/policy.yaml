# An airline's written policy for its support agent, as rules. README.md says what they stop.
defaultDecision: allow
policy:
  # Booking

  - name: look the customer up
    tool: book_reservation
    let: &booking
      user: "last('get_user_details', {'user_id': args.user_id})"
      paidWith: args.payment_methods.map(method, method.payment_id)
      allowance: &allowance >-
        {'regular': {'basic_economy': 0, 'economy': 1, 'business': 2},
         'silver':  {'basic_economy': 1, 'economy': 2, 'business': 3},
         'gold':    {'basic_economy': 2, 'economy': 3, 'business': 3}}
      extraBags: args.total_baggages - allowance[user.membership][args.cabin] * size(args.passengers)
    when: user == null
    decision: deny
    reason: Get the user's details first.

  - name: five passengers
    tool: book_reservation
    when: size(args.passengers) > 5
    decision: deny
    reason: A reservation has at most five passengers.

  - name: ways to pay
    tool: book_reservation
    let: *booking
    when: >-
      size(paidWith.filter(id, id.startsWith('certificate_'))) > 1
      || size(paidWith.filter(id, id.startsWith('credit_card_'))) > 1
      || size(paidWith.filter(id, id.startsWith('gift_card_'))) > 3
      || user != null && paidWith.exists(id, !(id in user.payment_methods))
    decision: deny
    reason: Use at most one certificate, one credit card and three gift cards, all from the profile.

  - name: bags on a booking
    tool: book_reservation
    let: *booking
    when: 'user != null && args.nonfree_baggages != (extraBags > 0 ? int(extraBags) : 0)'
    decision: deny
    reason: Charge for exactly the bags that are past the free allowance.

  # Changes

  - name: look the reservation up
    tool: [update_reservation_*, cancel_reservation]
    let: &change
      trip: >-
        last(['get_reservation_details', 'update_reservation_flights', 'update_reservation_baggages',
              'update_reservation_passengers'], {'reservation_id': args.reservation_id})
      isLate: now - timestamp(trip.created_at + '-05:00') > duration('24h')
    when: trip == null
    decision: deny
    reason: Get the reservation's details first.

  - name: basic economy
    tool: update_reservation_flights
    let: &flights
      <<: *change
      booked: trip.flights.map(flight, flight.flight_number + flight.date)
      wanted: args.flights.map(flight, flight.flight_number + flight.date)
      searches: "['search_direct_flight', 'search_onestop_flight']"
      end: "trip.flight_type == 'round_trip' ? trip.origin : trip.destination"
    when: trip != null && trip.cabin == 'basic_economy' && wanted != booked
    decision: deny
    reason: Basic economy flights cannot be changed. Only the cabin can.

  # A call names its flights only by number, so a new one must come from a search of the right airport.
  - name: same route
    tool: update_reservation_flights
    let: *flights
    when: >-
      trip != null && (
        wanted[0] != booked[0]
          && last(searches, {'origin': trip.origin, 'date': args.flights[0].date}) == null
        || wanted[size(wanted) - 1] != booked[size(booked) - 1]
          && last(searches, {'destination': end}) == null)
    decision: deny
    reason: The origin, destination and trip type stay. Search for flights between the same airports.

  - name: paying for a change
    tool: update_reservation_flights
    when: "!args.payment_id.matches('^(gift|credit)_card_')"
    decision: deny
    reason: A change is paid or refunded with a gift card or a credit card.

  - name: bags stay
    tool: update_reservation_baggages
    let: *change
    when: trip != null && args.total_baggages < trip.total_baggages
    decision: deny
    reason: Bags can be added, and not removed.

  - name: added bags
    tool: update_reservation_baggages
    let:
      <<: *change
      user: "last('get_user_details', {'user_id': trip.user_id})"
      allowance: *allowance
    when: >-
      trip != null && (user == null || args.total_baggages - args.nonfree_baggages
        > allowance[user.membership][trip.cabin] * size(trip.passengers))
    decision: deny
    reason: Get the user's details, and charge for the bags that are past the free allowance.

  - name: as many passengers
    tool: update_reservation_passengers
    let: *change
    when: trip != null && size(args.passengers) != size(trip.passengers)
    decision: deny
    reason: The number of passengers cannot change.

  # Cancelling

  - name: already flown
    tool: cancel_reservation
    let: *change
    when: trip != null && trip.flights.exists(flight, timestamp(flight.date + 'T23:59:59-05:00') < now)
    decision: deny
    reason: Part of this trip has been flown. Transfer the user to a person.

  - name: late and uninsured
    tool: cancel_reservation
    let: *change
    when: trip != null && isLate && trip.cabin != 'business' && trip.insurance != 'yes'
    decision: deny
    reason: This cannot be cancelled. If the airline cancelled a flight, transfer the user to a person.

  # The call does not say why, so a person has to judge.
  - name: late and insured
    tool: cancel_reservation
    let: *change
    when: trip != null && isLate && trip.cabin != 'business' && trip.insurance == 'yes'
    decision: ask
    reason: Insurance covers only health and weather, unless the airline cancelled a flight.

  # Compensation. The call names no reservation, so it is taken to be for the last that was looked up.

  - name: confirm the facts
    tool: send_certificate
    let: &complaint
      user: "last('get_user_details', {'user_id': args.user_id})"
      trip: last('get_reservation_details')
      isConfirmed: user != null && trip != null && trip.user_id == args.user_id
      change: >-
        last(['update_reservation_flights', 'cancel_reservation'],
             {'reservation_id': trip.reservation_id})
    when: '!isConfirmed'
    decision: deny
    reason: Get the details of the user and of their reservation first.

  - name: who is compensated
    tool: send_certificate
    let: *complaint
    when: isConfirmed && user.membership == 'regular' && trip.insurance != 'yes' && trip.cabin != 'business'
    decision: deny
    reason: A regular member with no insurance gets no compensation in economy.

  - name: how much
    tool: send_certificate
    let: *complaint
    when: >-
      isConfirmed && args.amount != 100 * size(trip.passengers)
      && (args.amount != 50 * size(trip.passengers) || change == null)
    decision: deny
    reason: Give $100 a passenger for a cancelled flight, or $50 for a delay once the trip is changed or cancelled.

  - name: one certificate a reservation
    tool: send_certificate
    let: *complaint
    when: isConfirmed
    limit: { per: trip.reservation_id, max: 1 }
    decision: deny
