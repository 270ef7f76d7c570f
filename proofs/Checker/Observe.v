(** Between concrete states and symbolic ones: numbers that a state holds, the symbolic state
    that stands for all states with some properties, and the reading of results. *)
From Rung.Checker Require Export Execute Analyse.

Definition unsigned_view (l : location) (o n : N) : view :=
  {| place := l; first_bit := o; bit_count := n; is_signed := false |}.

Definition natural_range (v : view) : interval :=
  if is_signed v then signed_range (bit_count v) else unsigned_range (bit_count v).

(** A weighted sum of views, such as a field element in limbs. *)
Record quantity := { terms : list (Z * view); bias : Z }.

Definition single (v : view) : quantity := {| terms := [(1, v)]; bias := 0 |}.

Section Concrete.
  Variables (L : layout) (base : region -> Z).

  Definition defined (s : state) (l : location) : Prop := content L base s l <> None.

  Definition raw_bits (s : state) (v : view) : Z :=
    bits (first_bit v) (bit_count v) match content L base s (place v) with Some x => x | None => 0 end.

  Definition look (s : state) (v : view) : Z :=
    if is_signed v then signed (bit_count v) (raw_bits s v) else raw_bits s v.

  Definition measure (s : state) (q : quantity) : Z :=
    fold_right (fun t sum => fst t * look s (snd t) + sum) (bias q) (terms q).

  Lemma measure_single s v : measure s (single v) = look s v.
  Proof. cbn [measure single terms bias fold_right fst snd]. ring. Qed.

  Lemma look_range s v : within (natural_range v) (look s v).
  Proof. unfold natural_range, look. destruct is_signed; [apply within_signed | apply within_unsigned]. Qed.

  Lemma look_bits s v : bits 0 (bit_count v) (look s v) = raw_bits s v.
  Proof.
    assert (Hraw : bits 0 (bit_count v) (raw_bits s v) = raw_bits s v) by (unfold raw_bits; bitwise).
    unfold look. destruct is_signed; [| assumption]. rewrite <- Hraw at 2. apply congruent_bits.
    rewrite signed_floor. exists (- ((2 * raw_bits s v + pow2 (bit_count v)) / pow2 (1 + bit_count v))). ring.
  Qed.
End Concrete.

(** * Building a symbolic state *)

Definition peek_view (st : store) (v : view) : option word := peek st (place v) (first_bit v) (bit_count v).
Definition fetch_view (st : store) (v : view) : M word := fetch st (place v) (first_bit v) (bit_count v).
Definition set_view (st : store) (v : view) (w : word) : store := overwrite st (place v) (first_bit v) (bit_count v) w.

Definition input (v : view) (i : interval) : M word :=
  if fst i =? snd i then ret (whole (bit_count v) (Literal (fst i))) else
  let! a := define (Observed v) in
  add_fact a {| bounds := i; quotient_of := None; is_operand := false |} ;;
  add_value a (atom_value a i) ;;
  ret (whole (bit_count v) (Node a)).

Fixpoint fold_store {A} (f : store -> A -> M store) (l : list A) (st : store) : M store :=
  match l with [] => ret st | a :: l => let! st := f st a in fold_store f l st end.

(** The low bits of a location hold anything. *)
Definition open_location (st : store) (entry : location * N) : M store :=
  let (l, n) := entry in
  let! w := input (unsigned_view l 0 n) (0, Integers.ones n) in ret (put st l {| known_bits := Some n; held := w |}).

(** A view holds what it did in [earlier]. *)
Definition keep_view (earlier st : store) (v : view) : M store := let! w := fetch_view earlier v in
ret (set_view st v w).

(** A view holds anything in a range. *)
Definition assume_view (st : store) (entry : view * interval) : M store :=
  let! w := input (fst entry) (snd entry) in ret (set_view st (fst entry) w).

(** * Reading one *)

Definition observe_view (st : store) (v : view) : M source :=
  let! w := fetch_view st v in
  blame (hd 1%positive (word_atoms w)) ;;
  number (if is_signed v then Signed else Unsigned) (bit_count v) w.

Definition observe (st : store) (q : quantity) : M source :=
  fold_right
    (fun t rest =>
       let! sum := rest in let! x := observe_view st (snd t) in
       let! y := compute Mul (Literal (fst t)) x in compute Add y sum)
    (ret (Literal (bias q))) (terms q).

Section Soundness.
  Variables (L : layout) (W : world).
  Notation represents := (represents L (env W) (base W)).
  Notation "⟦ w ⟧" := (denote (env W) (base W) w).
  Notation worth := (source_value (env W) (base W)).
  Notation look := (look L (base W)).
  Notation raw_bits := (raw_bits L (base W)).

  Lemma peek_view_sound st s v w : represents st s -> peek_view st v = Some w -> raw_bits s v = ⟦w⟧ /\
    defined L (base W) s (place v).
  Proof.
    intros Hst (x & Hx & Hw)%(peek_sound _ _ _ _ _ _ _ _ _ Hst). unfold Observe.raw_bits, defined. now rewrite Hx.
  Qed.

  Lemma fetch_view_sound st s v : represents st s ->
    yields W (fetch_view st v) (fun w => raw_bits s v = ⟦w⟧ /\ defined L (base W) s (place v)).
  Proof. intros Hst. conclude fetch_sound as w (x & Hx & Hw). unfold Observe.raw_bits, defined. now rewrite Hx. Qed.

  Lemma set_view_sound st s v w : represents st s -> ⟦w⟧ = raw_bits s v -> represents (set_view st v w) s.
  Proof.
    intros Hst Hw. apply (represents_overwrite _ _ _ st s); try easy.
    intros x Hx. rewrite Hw. unfold Observe.raw_bits, replace_bits. rewrite Hx. f_equal. bitwise.
  Qed.

  Lemma observe_view_sound st s v : represents st s -> yields W (observe_view st v) (fun x => worth x = look s v).
  Proof.
    intros Hst. step fetch_view_sound as w [Hw _]. step yields_blame. conclude number_sound as x Hx.
    rewrite <- Hw in Hx. unfold Observe.look. destruct is_signed; rewrite Hx; [reflexivity |].
    unfold Observe.raw_bits. bitwise.
  Qed.

  Theorem observe_sound st s q : represents st s -> yields W (observe st q) (fun x => worth x = measure L (base W) s q).
  Proof.
    intros Hst. unfold observe, measure. induction (terms q) as [| t ts IH]; cbn [fold_right]; [now apply yields_ret |].
    step IH as sum <-. step observe_view_sound as x <-. step compute_sound as y Hy.
    conclude compute_sound as z ->. now rewrite Hy.
  Qed.

  Variable s : state.
  Hypothesis Hobserved : observed W = look s.

  Lemma input_sound v i : within i (look s v) -> yields W (input v i) (fun w => ⟦w⟧ = raw_bits s v).
  Proof.
    intros Hi. unfold input. rewrite <- (look_bits L (base W) s v). destruct (Z.eqb_spec (fst i) (snd i)).
    - apply yields_ret. rewrite denote_whole. f_equal. cbn [source_value]. intervals. lia.
    - step yields_define as a Ha. cbn [meaning] in Ha. rewrite Hobserved in Ha. rewrite <- Ha in *.
      step yields_add_fact; [now split |]. step yields_add_value; [now apply atom_value_sound |].
      apply yields_ret, denote_whole.
  Qed.

  Definition keeps_representing (m : M store) : Prop := yields W m (fun st' => represents st' s).

  Lemma fold_store_sound {A} f (P : A -> Prop) l : Forall P l ->
    (forall st a, P a -> represents st s -> keeps_representing (f st a)) ->
    forall st, represents st s -> keeps_representing (fold_store f l st).
  Proof.
    intros Hl Hf. induction Hl as [| a l Ha _ IH]; intros st Hst; cbn [fold_store]; [now apply yields_ret |].
    step Hf as st' Hst'. now apply IH.
  Qed.

  Lemma open_location_sound st entry : defined L (base W) s (fst entry) -> represents st s ->
    keeps_representing (open_location st entry).
  Proof.
    destruct entry as [l n]. intros Hdefined Hst.
    step input_sound as w Hw; [rewrite quick_ones_eq; apply within_unsigned |].
    apply yields_ret, (represents_put _ _ _ st s); try easy.
    unfold defined, Observe.raw_bits in *. cbn [fst place unsigned_view first_bit bit_count] in *.
    destruct content as [x |]; [| easy]. exists x. split; [reflexivity |].
    intros i Hi%N.leb_le. cbn [held]. rewrite Hw. compare_bits.
  Qed.

  Lemma keep_view_sound earlier s0 st v : represents earlier s0 -> raw_bits s v = raw_bits s0 v -> represents st s ->
    keeps_representing (keep_view earlier st v).
  Proof.
    intros Hearlier Hsame Hst. step (fetch_view_sound earlier s0) as w [Hw _].
    apply yields_ret, set_view_sound; [assumption | now rewrite Hsame].
  Qed.

  Lemma assume_view_sound st entry : within (snd entry) (look s (fst entry)) -> represents st s ->
    keeps_representing (assume_view st entry).
  Proof. intros Hi Hst. step input_sound as w Hw. now apply yields_ret, set_view_sound. Qed.
End Soundness.
